package image

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/bromo-vm/bromo/internal/heap"
)

func sampleManifest() manifest {
	return manifest{
		key:     []string{"bromo: a", "JDK: b", "class library: c", "page size: 4096", "encoding: UTF-8", "preview: on"},
		assumed: []string{"line.separator", ""}, consumed: []string{"jdk.module.addmods.0"},
		extent: heap.Extent{Metadata: 1, Pinned: 2, Old: 3, Code: 4}, generation: 5,
	}
}

func sampleFile(t testing.TB) []byte {
	var file bytes.Buffer
	if err := writeImage(&file, sampleManifest(), nil, nil); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestManifestSurvivesItsFile(t *testing.T) {
	got, err := readManifest(bytes.NewReader(sampleFile(t)))
	if err != nil || !reflect.DeepEqual(got, sampleManifest()) {
		t.Errorf("got %+v and %v, want %+v", got, err, sampleManifest())
	}
}

func TestAnyDamageToAManifestIsNoticed(t *testing.T) {
	file := sampleFile(t)
	for i := range file {
		flipped := bytes.Clone(file)
		flipped[i] ^= 4
		for how, damaged := range map[string][]byte{"flipped": flipped, "cut": file[:i]} {
			if _, err := readManifest(bytes.NewReader(damaged)); !errors.Is(err, errDamaged) {
				t.Errorf("%s at byte %d: got %v", how, i, err)
			}
		}
	}
}

// FuzzManifest goes round the checksum too, which would otherwise stop nearly every input.
func FuzzManifest(f *testing.F) {
	f.Add(sampleFile(f))
	f.Add(sampleFile(f)[headerSize:])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = readManifest(bytes.NewReader(data))
		if m, err := decodeManifest(data); err == nil && !bytes.Equal(m.encode(), data) {
			t.Errorf("%q is read as %+v, which is written differently", data, m)
		}
	})
}
