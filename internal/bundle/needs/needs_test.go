package needs

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

func TestModulesFollowFromAClass(t *testing.T) {
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	image, err := jdk.OpenLibrary()
	if err != nil {
		t.Fatal(err)
	}
	library, err := Index(image)
	if err != nil {
		t.Fatal(err)
	}
	// A constant is a text, or the class, name and descriptor of a method.
	for _, c := range []struct{ constant, with, without, warning string }{
		{"Hello", "java.base jdk.charsets jdk.zipfs", "jdk.localedata java.xml jdk.compiler java.desktop", ""},
		{"java/lang/String formatted ()V", "jdk.localedata", "java.xml", ""},
		{"java/time/Month", "jdk.localedata", "java.xml", ""},
		{"(IJ[Ljava/sql/Date;)V", "java.sql java.xml java.transaction.xa", "java.desktop", ""},
		{"<L:Ljava/util/List<Ljava/net/http/HttpClient;>;>", "java.net.http", "java.sql", ""},
		{"javax.naming.Context", "java.naming jdk.naming.dns", "java.sql", ""},
		{"java/util/spi/ToolProvider", "jdk.compiler jdk.jartool", "", ""},
		{"javax/tools/ToolProvider", "jdk.compiler", "jdk.jartool", ""},
		{"java/security/Security", "jdk.crypto.cryptoki", "java.desktop", ""},
		{"java/lang/Class forName ()V", "java.sql java.desktop jdk.unsupported", "jdk.compiler", ""},
		{"java/lang/System loadLibrary ()V", "", "", "a.jar loads a native library (in p.A)"},
		{"java/awt/Toolkit beep ()V", "java.desktop", "", "a.jar uses AWT"},
	} {
		class := classfile.NewBuilder("p/A", classfile.ObjectName)
		if method := strings.Fields(c.constant); len(method) == 3 {
			class.Ref(classfile.TagMethodref, method[0], method[1], method[2])
		} else {
			class.Utf8(c.constant)
		}
		data, err := class.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		p := NewProgram(library)
		p.ScanClasses("a.jar", [][]byte{data})
		modules, warnings := p.Modules(), strings.Join(p.Warnings, "\n")
		has := func(module string) bool { return slices.Contains(modules, module) }
		if slices.ContainsFunc(strings.Fields(c.without), has) || len(slices.DeleteFunc(strings.Fields(c.with), has)) > 0 {
			t.Errorf("%s needs %v", c.constant, modules)
		}
		if !strings.HasPrefix(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s warns %q", c.constant, warnings)
		}
	}
}
