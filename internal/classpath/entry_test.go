package classpath

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPathSearchesInOrder(t *testing.T) {
	var jar strings.Builder
	w := zip.NewWriter(&jar)
	if err := errors.Join(w.AddFS(fstest.MapFS{"p/A.class": {Data: []byte("jar A")}, "p/B.class": {Data: []byte("jar B")}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	root := writeFiles(t, map[string]string{"classes/p/A.class": "folder A", "lib.jar": jar.String(), "bad.jar": "text"})
	path, err := OpenPath([]string{root + "/missing", root + "/classes", root + "/lib.jar"})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = path.Close() }()
	for name, want := range map[string]string{"p/A.class": "classes: folder A", "p/B.class": "lib.jar: jar B"} {
		content, entry, err := path.Resource(name)
		if err != nil || filepath.Base(entry.Path)+": "+string(content) != want {
			t.Errorf("%s: got %q, %v; want %q", name, content, err, want)
		}
	}
	for _, name := range []string{"p/C.class", "../lib.jar", "p/A.class/B.class"} {
		if _, _, err := path.Resource(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := OpenPath([]string{root + "/bad.jar"}); err == nil || !strings.Contains(err.Error(), "bad.jar is not a valid jar") {
		t.Errorf("damaged jar: %v", err)
	}
}

// storedJar has a manifest, and a class whose header claims a size.
func storedJar(t testing.TB, claimed uint64) []byte {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	manifest, err := w.Create("META-INF/MANIFEST.MF")
	if err != nil {
		t.Fatal(err)
	}
	_, _ = manifest.Write([]byte("Main-Class: p\r\n .A\r\n"))
	class, err := w.CreateRaw(&zip.FileHeader{Name: "p/A.class", CompressedSize64: 4, UncompressedSize64: claimed})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = class.Write([]byte("four"))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.Bytes()
}

func openJar(data []byte) (*Entry, error) {
	return OpenEntryIn(fstest.MapFS{"a.jar": {Data: data}}, "a.jar", "a.jar")
}

func TestClaimedSizes(t *testing.T) {
	for claimed, want := range map[uint64]error{
		4: nil, 3: zip.ErrFormat, MaxResourceSize: io.ErrUnexpectedEOF, MaxResourceSize + 1: ErrTooLarge, 1 << 63: ErrTooLarge,
	} {
		jar, err := openJar(storedJar(t, claimed))
		if err == nil {
			_, err = jar.Resource("p/A.class")
		}
		if !errors.Is(err, want) {
			t.Errorf("%d bytes: got %v, want %v", claimed, err, want)
		}
	}
}

func FuzzJar(f *testing.F) {
	f.Add(storedJar(f, 4))
	f.Add(storedJar(f, 1<<40))
	f.Fuzz(func(t *testing.T, data []byte) {
		jar, err := openJar(data)
		if err != nil {
			return
		}
		_, _ = jar.MainAttribute("Main-Class")
		for _, name := range jar.JarNames() {
			const bestRatio = 1032 // of deflate
			if content, _ := jar.Resource(name); len(content) > bestRatio*len(data) {
				t.Errorf("%s has %d bytes, from a jar of %d", name, len(content), len(data))
			}
		}
	})
}
