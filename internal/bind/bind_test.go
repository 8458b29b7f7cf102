package bind

import (
	"bytes"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// newRequest has an empty folder for its class path.
func newRequest(t *testing.T, patterns ...string) Request {
	jdk := must(classpath.OpenImage(must(classpath.FindJDK(os.Getenv)).ImagePath()))
	t.Cleanup(func() { check(jdk.Close()) })
	return Request{Patterns: patterns, Package: "wrapped", ClassPath: []string{t.TempDir()}, JDK: jdk, Warn: t.Errorf}
}

func (r Request) addClass(name string, data []byte) {
	file := filepath.Join(r.ClassPath[0], name+".class")
	check(os.MkdirAll(filepath.Dir(file), 0o777))
	check(os.WriteFile(file, data, 0o666))
}

// addOddClass adds a class with names that no Java source could have.
func (r Request) addOddClass(name string) {
	file := classfile.NewBuilder(classfile.FromGoString(name), classfile.ObjectName)
	for _, member := range []string{"a\nfunc init() { panic(0) }", "\"", "`` ''", "\uFEFF", "%d", "1", "火山", "_", "$", "a_b", "aB", "AB", "func", "\x00", "\u202e"} {
		member = classfile.FromGoString(member)
		for _, access := range []classfile.AccessFlags{0, classfile.AccStatic} {
			descriptor := "(L" + classfile.FromGoString(name) + ";" + strings.Repeat("I", int(access)/8) + ")V"
			file.AddMethod(access|classfile.AccPublic|classfile.AccNative|classfile.AccVarargs, member, descriptor, 0, 0)
		}
		file.AddField(classfile.AccPublic, member, "I")
		file.AddField(classfile.AccPublic|classfile.AccStatic, member+"$", "J")
	}
	r.addClass(name, must(file.Bytes()))
}

func TestWrappersAreCleanAndWork(t *testing.T) {
	r := newRequest(t, "shop.*", "odd.**", "java.lang.String", "java.lang.StringBuilder", "java.util.ArrayList", "java.util.Collection",
		"java.util.Map.Entry", "java.util.Date", "java.sql.Date", "java.io.DataInput", "java.lang.Math#max,PI", "java.lang.Long=Wide#")
	r.Nullable = []string{"shop.*#echo"}
	options := java.NewOptions()
	options.Files = []string{"testdata/Shop.java"}
	for _, class := range must(java.Compile(options, r.JDK)).Classes {
		r.addClass(class.Name, class.Bytes)
	}
	for _, name := range []string{"odd/a\"b\n%s", "odd/9", "odd/火山", "odd/Twin", "odd/twin", "odd/inner/Twin", "odd/AsDataInput"} {
		r.addOddClass(name)
	}
	source := must(Generate(r))
	if formatted, err := format.Source(source); !bytes.Equal(formatted, source) {
		t.Errorf("gofmt changes the source: %v", err)
	}
	if slices.Reverse(r.Patterns); !bytes.Equal(must(Generate(r)), source) {
		t.Error("the order of the patterns matters")
	}
	for text, want := range map[string]bool{
		"type UtilDate ": true, "type SqlDate ": true, "type MapEntry ": true, "type Wide ": true, "func MathMaxInt(": true, "const MathPi ": true,
		"func MathMin": false, "func Wide": false, "type Hidden ": false, "\nfunc init": false, "String) CompareToObject": false, ") Wait": false,
	} {
		if bytes.Contains(source, []byte(text)) != want {
			t.Errorf("the source has %q: %v", text, !want)
		}
	}

	folder := t.TempDir()
	files := []string{filepath.Join(folder, "wrapped.go"), filepath.Join(folder, "use_test.go")}
	check(os.WriteFile(files[0], source, 0o666))
	check(os.WriteFile(files[1], must(os.ReadFile("testdata/use_test.go")), 0o666))
	for _, tool := range []string{"vet", "test"} {
		command := exec.Command("go", append([]string{tool}, files...)...)
		command.Env = append(os.Environ(), "SHOP="+r.ClassPath[0], "BROMO_CACHE="+t.TempDir())
		if text, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", tool, err, text)
		}
	}
}

func TestMistakes(t *testing.T) {
	r := newRequest(t)
	r.addClass("bad/Short", []byte("\xca\xfe\xba\xbe"))
	r.addClass("bad/Moved", must(classfile.NewBuilder("good/Moved", classfile.ObjectName).Bytes()))
	for patterns, words := range map[string]string{
		"java.lang.Strin": "there is no class java.lang.Strin", "": "there is no class", "no.such.*": "no.such.* has no public class",
		"java.lang.Math#maximum": "has no public member maximum", "java.lang.Math=math": "cannot be the name", "absent.jar": "absent.jar: no such file",
		"java.lang.Math=A java.lang.Long=A": "two classes are to be named A", "bad.Short": "cannot read bad/Short.class",
		"bad.Moved": "holds another class, good.Moved",
	} {
		r.Patterns = strings.Split(patterns, " ")
		if _, err := Generate(r); !strings.Contains(fmt.Sprint(err), words) {
			t.Errorf("%s gave %v, want %q", patterns, err, words)
		}
	}
}

func TestAMissingSupertypeIsAWarning(t *testing.T) {
	r, warning := newRequest(t, "Orphan"), ""
	r.addClass("Orphan", must(classfile.NewBuilder("Orphan", "gone/Parent").Bytes()))
	r.Warn = func(format string, args ...any) { warning += fmt.Sprintf(format, args...) }
	if source := must(Generate(r)); !bytes.Contains(source, []byte("type Orphan ")) || !strings.HasPrefix(warning, "gone.Parent, a supertype of Orphan") {
		t.Errorf("it warned %q, and wrote\n%s", warning, source)
	}
}
