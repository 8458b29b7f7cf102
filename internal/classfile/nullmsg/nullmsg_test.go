package nullmsg

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

func TestMessage(t *testing.T) {
	b := classfile.NewBuilder("p/Node", classfile.ObjectName)
	m := b.AddMethod(0, "run", "(J[Lp/Node;)V", 3, 4)
	m.Op(classfile.Aload3, classfile.Iconst2, classfile.Aaload)
	m.Field(classfile.Getfield, "p/Node", "name", "Ljava/lang/String;")
	m.Op(classfile.AconstNull)
	m.Invoke(classfile.Invokevirtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z")
	m.Op(classfile.Return)
	data, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	f := parse(t, data)
	for bci, want := range map[int]string{
		-1: "",
		0:  "",
		2:  `Cannot load from object array because "<parameter2>" is null`,
		3:  `Cannot read field "name" because "<parameter2>[2]" is null`,
		7:  `Cannot invoke "String.equals(Object)" because "<parameter2>[2].name" is null`,
	} {
		if got := Message(f, &f.Methods[0], bci); got != want {
			t.Errorf("at %d: got %q, want %q", bci, got, want)
		}
	}
}

func parse(t *testing.T, data []byte) *classfile.File {
	t.Helper()
	f, err := classfile.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAgreesWithHotSpot(t *testing.T) {
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil || testing.Short() {
		t.Skip("needs to run a JDK's javac and java")
	}
	run := func(program string, args ...string) string {
		output, err := exec.Command(filepath.Join(jdk.Home, "bin", program), args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
		return string(output)
	}
	for _, debugInfo := range []string{"-g", "-g:none"} {
		dir := t.TempDir()
		run("javac", "-J-XX:TieredStopAtLevel=1", debugInfo, "-d", dir, "testdata/Nulls.java")
		data, err := os.ReadFile(filepath.Join(dir, "Nulls.class"))
		if err != nil {
			t.Fatal(err)
		}
		f := parse(t, data)
		for line := range strings.Lines(run("java", "-cp", dir, "Nulls")) {
			name, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			method := &f.Methods[slices.IndexFunc(f.Methods, func(m classfile.Member) bool { return m.Name == name })]
			// Java code cannot learn the bci of a failure, so any instruction of the method may match.
			var got []string
			for in := range classfile.Instructions(f.Code(method).Bytecode) {
				got = append(got, Message(f, method, in.BCI))
			}
			if !slices.Contains(got, want) {
				t.Errorf("%s with %s: %q is not among %q", name, debugInfo, want, slices.Compact(got))
			}
		}
	}
}
