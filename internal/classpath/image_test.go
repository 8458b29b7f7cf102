package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func installedImage(t testing.TB) *Image {
	t.Helper()
	jdk, err := FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	img, err := OpenImage(jdk.ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = img.Close() })
	return img
}

// oneFileImage builds an image that holds /m/p/A.class.
func oneFileImage(content string, compressed bool) []byte {
	const names = "\x00m\x00p\x00A\x00class\x00zip\x00"
	le := binary.LittleEndian
	stored := []byte(content)
	loc := []byte{attrModule << 3, 1, attrParent << 3, 3, attrBase << 3, 5, attrExtension << 3, 7, attrSize << 3, byte(len(content))}
	if compressed {
		header := make([]byte, compressedHeaderSize)
		le.PutUint32(header, compressedMagic)
		le.PutUint32(header[20:], uint32(strings.Index(names, "zip")))
		buf := bytes.NewBuffer(header)
		w := zlib.NewWriter(buf)
		_, _ = w.Write(stored)
		_ = w.Close()
		stored = buf.Bytes()
		loc = append(loc, attrCompressedSize<<3, byte(len(stored)))
	}
	loc = append(loc, attrEnd)
	var data []byte
	for _, w := range []uint32{imageMagic, imageVersion, 0, 1, 1, uint32(len(loc)), uint32(len(names)), ^uint32(0), 0} {
		data = le.AppendUint32(data, w)
	}
	return append(append(append(data, loc...), names...), stored...)
}

func TestEveryNameInTheJDKResolves(t *testing.T) {
	img := installedImage(t)
	classes := 0
	for name, err := range img.Names() {
		if err != nil {
			t.Fatal(err)
		}
		content, err := img.Resource(name.Module, name.Name)
		if err != nil {
			t.Fatalf("%v: %v", name, err)
		}
		if name.Module == "java.base" && strings.HasSuffix(name.Name, ".class") {
			classes++
			if !bytes.HasPrefix(content, []byte{0xCA, 0xFE, 0xBA, 0xBE}) {
				t.Fatalf("%v is not a class file", name)
			}
		}
	}
	if classes < 7000 {
		t.Errorf("java.base has %d classes, want over 7000", classes)
	}
	if _, err := img.Resource("java.sql", "java/lang/Object.class"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Object in java.sql: %v", err)
	}
}

func TestModuleOf(t *testing.T) {
	img := installedImage(t)
	for pkg, want := range map[string]string{"java/lang": "java.base", "java.util.logging": "java.logging", "java": "", "": "", "no/such": ""} {
		if got, ok := img.ModuleOf(pkg); got != want || ok != (want != "") {
			t.Errorf("ModuleOf(%q) = %q, %v; want %q", pkg, got, ok, want)
		}
	}
}

func TestStoredAndCompressedResources(t *testing.T) {
	for _, compressed := range []bool{false, true} {
		img, err := parseImage("modules", oneFileImage("content", compressed))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := img.Resource("m", "p/A.class"); string(got) != "content" {
			t.Errorf("compressed=%v: got %q, %v", compressed, got, err)
		}
	}
}

func TestEveryTruncationIsReportedAsDamage(t *testing.T) {
	whole := oneFileImage("content", true)
	path := filepath.Join(t.TempDir(), "modules")
	for size := range whole {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		img, err := OpenImage(path)
		if err == nil {
			_, err = img.Resource("m", "p/A.class")
			_ = img.Close()
		}
		if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), path) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func FuzzImage(f *testing.F) {
	f.Add(oneFileImage("content", false))
	f.Add(oneFileImage("content", true))
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := parseImage("modules", data)
		if err != nil {
			return
		}
		img.ModuleOf("p")
		for name := range img.Names() {
			_, err := img.Resource(name.Module, name.Name)
			if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkResource(b *testing.B) {
	img := installedImage(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := img.Resource("java.base", "java/util/concurrent/ConcurrentHashMap.class"); err != nil {
			b.Fatal(err)
		}
	}
}
