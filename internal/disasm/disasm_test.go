package disasm

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

func run(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Command{
		Stdout: &out, Stderr: &errs, Getenv: func(string) string { return "" },
		FindJDK: func() (classpath.JDK, error) { return classpath.FindJDK(os.Getenv) },
	}.Run(args)
	return out.String(), errs.String(), status
}

func read(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMatchesJavap(t *testing.T) {
	place := regexp.MustCompile(`(?m)^(Classfile|  Last modified) .*\n`)
	for golden, options := range map[string]string{"verbose.txt": "", "code.txt": "-c -l -constants", "members.txt": "-protected -s"} {
		got, stderr, status := run(append(strings.Fields(options), "testdata/Sample.class", "testdata/T.class")...)
		if got = place.ReplaceAllString(got, ""); status != 0 || got != string(read(t, golden)) {
			t.Errorf("%s: status %d, %s\n%s", golden, status, stderr, got)
		}
	}
}

func TestFindsClasses(t *testing.T) {
	sample := read(t, "Sample.class")
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, data := range map[string][]byte{"Sample.class": sample, "a/Short.class": sample[:100], "a/Text.class": []byte("text")} {
		if file, err := w.Create(name); err != nil {
			t.Fatal(err)
		} else if _, err := file.Write(data); err != nil {
			t.Fatal(err)
		}
	}
	jar := filepath.Join(t.TempDir(), "my lib.jar")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(jar, archive.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"-public", "java.util.Map.Entry"}, 0, "public interface java.util.Map$Entry<K, V> {", ""},
		{[]string{"-p", "--module", "java.sql", "module-info"}, 0, "  requires transitive java.xml;\n", ""},
		{[]string{"jrt:/java.sql/module-info.class"}, 0, `// "java.xml" ACC_TRANSITIVE`, ""},
		{[]string{"-cp", jar, "Sample"}, 0, "my%20lib.jar!/Sample.class\n", ""},
		{[]string{"jar:file:" + jar + "!/Sample.class"}, 0, "class Sample<", ""},
		{[]string{jar}, 1, "class Sample<", "!/a/Short.class: Truncated class file\n"},
		{[]string{"-cp", jar, "a.Text"}, 1, "", "not a class file"},
		{[]string{"a.Missing"}, 1, "", "Error: class not found: a.Missing\n"},
		{[]string{"-x"}, 2, "", "unknown option: -x"},
	} {
		stdout, stderr, status := run(test.args...)
		if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%q: status %d\n%s\n%s", test.args, status, stderr, stdout)
		}
	}
}

// checkDamage holds for any bytes: no panic, and a part is unreadable only if there is an error.
func checkDamage(t *testing.T, data []byte) {
	text, err := Format(Class{Bytes: data}, Options{Verbose: true, Constants: true})
	if err == nil && bytes.Contains(text, []byte(" ???\n")) && !bytes.Contains(data, []byte("?")) {
		t.Errorf("damage went unreported:\n%s", text)
	}
}

func TestDamagedBytes(t *testing.T) {
	for _, name := range []string{"Sample.class", "T.class"} {
		data := read(t, name)
		for i := 0; i < len(data); i += 3 {
			data[i] ^= 0xFF
			checkDamage(t, data)
			data[i] ^= 0xFF
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(read(f, "Sample.class"))
	f.Add(read(f, "T.class"))
	f.Fuzz(checkDamage)
}
