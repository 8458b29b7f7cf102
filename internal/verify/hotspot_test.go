package verify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// damage changes one byte of a class file, half the time in bytecode. It may also make the class look old.
func damage(random *rand.Rand, original []byte) []byte {
	data := slices.Clone(original)
	target := data
	if f, err := classfile.Parse(data); err == nil && len(f.Methods) > 0 && random.IntN(2) == 0 {
		if code := f.Code(&f.Methods[random.IntN(len(f.Methods))]); code != nil {
			target = code.Bytecode
		}
	}
	b := &target[random.IntN(len(target))]
	*b = [...]byte{*b + 1, *b - 1, *b ^ 1<<random.IntN(8), byte(random.IntN(classfile.NumOpcodes))}[random.IntN(4)]
	if random.IntN(4) == 0 {
		data[7] = classfile.Java5
	}
	return data
}

// TestDamageAgreesWithHotSpot compares verdicts on damaged classes. With -v it also lists differences in wording, and
// in which classes were loaded.
func TestDamageAgreesWithHotSpot(t *testing.T) {
	const trials = 5000
	l := openLibrary(t)
	readJars(t, func(jar string, classes map[string][]byte) {
		w := l.with(classes)
		// The damaged class gets a loader to itself, which only a class with no relatives in its jar survives.
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(classes)), func(name string) bool {
			f, err := classfile.Parse(classes[name])
			return err != nil || len(f.Bytes) > 6000 || classes[f.SuperName()] != nil
		})
		if len(names) == 0 {
			return
		}
		random := rand.New(rand.NewPCG(1, 2))
		input := binary.BigEndian.AppendUint32(nil, trials)
		var damaged [trials][]byte
		for i := range damaged {
			name := names[i%len(names)]
			damaged[i] = damage(random, classes[name])
			input = append(append(input, classfile.U2(uint16(len(name)))...), name...)
			input = append(binary.BigEndian.AppendUint32(input, uint32(len(damaged[i]))), damaged[i]...)
		}
		java := exec.Command(filepath.Join(l.jdk.Home, "bin", "java"), "--enable-preview", "-XX:TieredStopAtLevel=1", "testdata/Link.java", jar)
		java.Stdin = bytes.NewReader(input)
		output, err := java.Output()
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(output), "\x00\n")[:trials] {
			compareWithHotSpot(t, w, names[i%len(names)], damaged[i], line)
		}
	})
}

func isPublic(m classfile.Member) bool { return m.Access.Has(classfile.AccPublic) }

func sameElements(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func compareWithHotSpot(t *testing.T, w *world, name string, data []byte, line string) {
	requested, want, _ := strings.Cut(line, "\t")
	loaded, err := w.verify(data, name)
	got := ""
	if err != nil {
		got, _, _ = strings.Cut(err.Error(), "\n")
	}
	gotClass, _, _ := strings.Cut(got, ":")
	wantClass, _, _ := strings.Cut(want, ":")
	ours := want == "" || strings.Contains(want, "wrong name") || strings.Contains(want, "ACC_MODULE") ||
		slices.Contains([]string{"java.lang.VerifyError", "java.lang.ClassFormatError", "java.lang.UnsupportedClassVersionError"}, wantClass)
	switch {
	case !ours || errors.Is(err, errMissing) && want != "": // a matter for the loader
	case gotClass != wantClass:
		t.Errorf("verdict on %s:\n got %q\nwant %q", name, got, want)
	case got != want:
		t.Logf("wording for %s:\n got %q\nwant %q", name, got, want)
	case want == "":
		defining, linking, _ := strings.Cut(requested, "|")
		loaded = slices.DeleteFunc(loaded, func(name string) bool { return slices.Contains(strings.Fields(defining), name) })
		// The order of methods differs, and reflection goes on to load the types of public fields.
		theirs := strings.Fields(linking)
		if f, _ := classfile.Parse(data); !slices.ContainsFunc(f.Fields, isPublic) && !sameElements(loaded, theirs) {
			t.Logf("loads for %s (version %d):\n got %v\nwant %v", name, data[7], loaded, linking)
		}
	}
}
