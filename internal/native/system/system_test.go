package system

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/native/host"
)

// Every native method of these packages and classes belongs here, but for those in leftOut.
var (
	covered = []string{
		"java/io", "java/net", "java/nio", "java/util/zip", "java/util/prefs", "jdk/net", "sun/nio/ch", "sun/nio/fs",
		"java/lang/ProcessImpl", "java/lang/ProcessHandleImpl", "java/lang/ProcessHandleImpl$Info",
		"java/lang/ProcessEnvironment", "jdk/internal/misc/Signal",
	}
	leftOut = []string{
		"java/io/ObjectStreamClass.initNative", "java/io/ObjectStreamClass.hasStaticInitializer", // part of reflection
		"sun/nio/ch/IOUtil.randomBytes", // nothing calls it on Unix
	}
)

func TestEveryNativeMethodIsWritten(t *testing.T) {
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	image, err := classpath.OpenImage(jdk.ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	h, checked := host.New(), 0
	for resource, err := range image.Names() {
		if err != nil {
			t.Fatal(err)
		}
		class, isClass := strings.CutSuffix(resource.Name, ".class")
		if !isClass || !slices.Contains(covered, class) && !slices.Contains(covered, path.Dir(class)) {
			continue
		}
		data, err := image.Resource(resource.Module, resource.Name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := classfile.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		natives := Natives(h, class)
		for _, m := range file.Methods {
			if m.Access.Has(classfile.AccNative) && !slices.Contains(leftOut, class+"."+m.Name) {
				if checked++; natives[m.Name] == nil {
					t.Errorf("%s.%s%s is missing", class, m.Name, m.Descriptor)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no native methods")
	}
}
