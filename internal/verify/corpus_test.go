package verify

import (
	"archive/zip"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
)

var (
	wholeJDK = flag.Bool("wholejdk", false, "verify every module of the JDK, not only java.base")
	jarGlob  = flag.String("jars", "", "a pattern for jars whose classes should verify, and agree with HotSpot when damaged")
)

type library struct {
	jdk   classpath.JDK
	image *classpath.Image
}

func openLibrary(t testing.TB) library {
	return library{jdktest.JDK(t), jdktest.Image(t)}
}

func (l library) find(name string) []byte {
	module, _ := l.image.ModuleOf(path.Dir(name))
	data, _ := l.image.Resource(module, name+".class")
	return data
}

func className(file string) (name string, ok bool) {
	name, ok = strings.CutSuffix(file, ".class")
	return name, ok && !strings.HasSuffix(name, "module-info") && !strings.HasPrefix(name, "META-INF/")
}

func (l library) classNames(t testing.TB) (names []string) {
	for resource, err := range l.image.Names() {
		if err != nil {
			t.Fatal(err)
		}
		if name, ok := className(resource.Name); ok && (*wholeJDK || resource.Module == "java.base") {
			names = append(names, name)
		}
	}
	return names
}

func TestClassLibraryVerifies(t *testing.T) {
	l := openLibrary(t)
	w, names := newWorld(l.find), l.classNames(t)
	if len(names) < 5000 {
		t.Fatalf("found only %d classes", len(names))
	}
	for _, name := range names {
		class, err := w.load(name)
		if err == nil {
			_, err = w.verify(class.file.Bytes, name)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		checkAnalyses(t, class.file.Bytes)
	}
	t.Log(len(names), "classes")
}

// readJars calls visit with the classes of each jar that -jars matches.
func readJars(t *testing.T, visit func(jar string, classes map[string][]byte)) {
	jars, err := filepath.Glob(*jarGlob)
	if err != nil || len(jars) == 0 {
		t.Skip("no jars given with -jars")
	}
	seen := map[string]bool{}
	for _, jar := range jars {
		if jar, err = filepath.EvalSymlinks(jar); err != nil || seen[jar] {
			continue
		}
		seen[jar] = true
		archive, err := zip.OpenReader(jar)
		if err != nil {
			t.Fatal(err)
		}
		classes := map[string][]byte{}
		for _, file := range archive.File {
			if name, ok := className(file.Name); ok {
				if classes[name], err = fs.ReadFile(archive, file.Name); err != nil {
					t.Fatal(err)
				}
			}
		}
		_ = archive.Close()
		visit(jar, classes)
	}
}

func (l library) with(classes map[string][]byte) *world {
	return newWorld(func(name string) []byte {
		if data := l.find(name); data != nil {
			return data
		}
		return classes[name]
	})
}

func TestJarsVerify(t *testing.T) {
	l := openLibrary(t)
	all := map[string][]byte{}
	var jars []map[string][]byte
	readJars(t, func(_ string, classes map[string][]byte) {
		jars = append(jars, classes)
		maps.Copy(all, classes)
	})
	verified, incomplete := 0, 0
	for _, classes := range jars {
		w := newWorld(func(name string) []byte {
			if data := classes[name]; data != nil {
				return data
			}
			if data := l.find(name); data != nil {
				return data
			}
			return all[name]
		})
		for name, data := range classes {
			switch _, err := w.verify(data, ""); {
			case errors.Is(err, errMissing):
				incomplete++
			case err != nil:
				t.Errorf("%s: %v", name, err)
			default:
				verified++
				checkAnalyses(t, data)
			}
		}
	}
	t.Logf("%d classes verified; %d need a class that is in none of the jars", verified, incomplete)
}

func BenchmarkClassLibrary(b *testing.B) {
	l := openLibrary(b)
	w, size := newWorld(l.find), 0
	var classes []*worldClass
	for _, name := range l.classNames(b) {
		class, err := w.load(name)
		if err != nil {
			b.Fatal(err)
		}
		classes, size = append(classes, class), size+len(class.file.Bytes)
	}
	stage := func(name string, run func(*worldClass) error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, class := range classes {
					if err := run(class); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
	stage("parse", func(c *worldClass) error { _, err := classfile.Parse(c.file.Bytes); return err })
	stage("check", func(c *worldClass) error {
		_, err := classfile.ParseChecked(c.file.Bytes, classfile.CheckOptions{})
		return err
	})
	stage("verify", func(c *worldClass) error { return Class(c.file, &view{world: w, self: c}) })
}
