package hint

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bromo-vm/bromo/internal/launch/options"
)

type files map[string]string

func (f files) asFS() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, content := range f {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

// classFile builds a class with one bodiless method, which takes no arguments.
func classFile(name, super, method string, major, minor uint16) string {
	data := []byte{0xCA, 0xFE, 0xBA, 0xBE}
	put := func(values ...uint16) {
		for _, v := range values {
			data = binary.BigEndian.AppendUint16(data, v)
		}
	}
	put(minor, major, 7)
	for _, text := range []string{name, super, method, "()V"} {
		data = append(append(data, 1, 0, byte(len(text))), text...)
	}
	data = append(data, 7, 0, 1, 7, 0, 2)
	put(0x21, 5, 6, 0, 0, 1, 0x109, 3, 4, 0, 0)
	return string(data)
}

func program(name string) string { return classFile(name, "java/lang/Object", "main", 69, 0) }
func library(name string) string { return classFile(name, "java/lang/Object", "help", 69, 0) }

func jar(t *testing.T, manifest string, content files) string {
	content["META-INF/MANIFEST.MF"] = "Manifest-Version: 1.0\r\n" + manifest + "\r\n"
	var b strings.Builder
	w := zip.NewWriter(&b)
	if err := errors.Join(w.AddFS(content.asFS()), w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestFor(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, files{
		"Hello.class":               program("Hello"),
		"Broken.class":              "\xca\xfe",
		"Loud.JAVA":                 "",
		"hello.qs":                  "",
		"jit.tomb":                  "",
		"setup.jsh":                 "",
		"Draft.java":                "",
		"Preview.class":             classFile("Preview", "java/lang/Object", "main", 69, 0xFFFF),
		"my out/com/acme/App.class": program("com/acme/App"),
		"loose/Stray.class":         program("p/Stray"),
		"tools/Util.class":          library("Util"),
		"tools/Tool.class":          program("Tool"),
		"target/good.jar":           jar(t, "Main-Class: a.One\r\n", files{"a/One.class": program("a/One")}),
		"plain.jar":                 jar(t, "", files{"a/One.class": program("a/One"), "a/Two.class": program("a/Two"), "a/Lib.class": library("a/Lib")}),
		"lib.jar":                   jar(t, "", files{"Base.class": classFile("Base", "java/lang/Object", "help", 71, 0)}),
		"uses.jar":                  jar(t, "Main-Class: Su\r\n b\r\nClass-Path: lib.jar\r\n", files{"Sub.class": classFile("Sub", "Base", "main", 69, 0)}),
		"wrong.jar":                 jar(t, "Main-Class: One\r\n", files{"a/One.class": program("a/One")}),
		"cut.jar":                   "PK\x03\x04",
	}.asFS())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ folder, line, want string }{
		{".", "Hello", ""},
		{".", "-jar target/good.jar", ""},
		{".", "-ea Hello.class a$b", "Hello.class is a file name; name the class instead.\nTry:\n    bromo -ea Hello 'a$b'\n"},
		{".", "tools/Tool.class", "    bromo -cp tools Tool\n"},
		{".", "tools/Tool", "    bromo -cp tools Tool\n"},
		{".", "hello", "    bromo Hello\n"},
		{".", "com.acme.App", "    bromo -cp 'my out' com.acme.App\n"},
		{"my out", "App", "there is com.acme.App in com/acme.\nTry:\n    bromo com.acme.App\n"},
		{"my out/com/acme", "App", "    bromo -cp ../.. com.acme.App\n"},
		{"my out/com/acme", "com.acme.App", "    bromo -cp ../.. com.acme.App\n"},
		{".", "-cp loose Stray", "    mkdir -p loose/p && cp loose/*.class loose/p && bromo -cp loose p.Stray\n"},
		{".", "-cp plain.jar:lib.jar Two", "    bromo -cp plain.jar:lib.jar a.Two\n"},
		{".", "-cp tools Util", "Util has no main method.\nTry:\n    bromo -cp tools Tool\n"},
		{".", "Draft", "    bromo Draft.java\n"},
		{".", "src/draft.java", "There is no file src/draft.java.\nTry:\n    bromo Draft.java\n"},
		{".", "Loud.JAVA x", "    bromo --source 25 Loud.JAVA x\n"},
		{".", "hello.qs", "    bromo quip hello.qs\n"},
		{".", "jit.tomb", "    bromo tombstone jit.tomb\n"},
		{".", "setup.jsh", "    bromo repl setup.jsh\n"},
		{".", "Preview", "    bromo --enable-preview Preview\n"},
		{".", "Broken", "Broken.class in . is damaged"},
		{".", "-cp gone:cut.jar Nothing", "names gone, which does not exist.\ncut.jar is not a valid jar"},
		{".", "plain.jar", "    bromo -jar plain.jar\n"},
		{".", "-jar good", "There is no file good.\nTry:\n    bromo -jar target/good.jar\n"},
		{".", "-jar Hello.class", "is not a jar.\nTry:\n    bromo Hello\n"},
		{".", "-jar cut.jar", "cut.jar is not a valid jar"},
		{".", "-jar plain.jar x", "Try one of:\n    bromo -cp plain.jar a.One x\n    bromo -cp plain.jar a.Two x\n"},
		{".", "-jar lib.jar", "it is a library"},
		{".", "-jar wrong.jar", "which it does not hold.\nTry:\n    bromo -cp wrong.jar a.One\n"},
		{".", "-jar uses.jar", "Base in lib.jar was compiled for Java 27, but bromo runs Java 25 and older."},
	} {
		t.Chdir(root + "/" + test.folder)
		opts, err := options.Parse(strings.Fields(test.line), func(string) string { return "" })
		if err != nil {
			t.Fatal(err)
		}
		if got := For(opts); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s in %s:\ngot  %q\nwant %q", test.line, test.folder, got, test.want)
		}
	}
}
