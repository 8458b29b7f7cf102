package native

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// excuses holds the names in the manual's tables of native methods that are not written, and whether each has been needed.
type excuses map[string]bool

// readExcuses takes the names in the first column. A module, a package or a class covers all that is in it, and a
// name that starts with a dot is another method of the class before it.
func readExcuses(t *testing.T) excuses {
	t.Helper()
	manual, err := os.ReadFile("../../docs/compatibility.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Native methods\n")
	section, _, _ = strings.Cut(section, "\n## ")
	named, class := excuses{}, ""
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1) {
		for _, match := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(row, -1) {
			name := match[1]
			if name[0] == '.' {
				name = class + name
			}
			class, named[name] = name[:strings.LastIndex(name, ".")], false
		}
	}
	return named
}

func (e excuses) cover(module, method string) bool {
	for name := range e {
		if name == module || strings.HasPrefix(method+".", name+".") {
			e[name] = true
			return true
		}
	}
	return false
}

// TestEveryNativeMethodIsWrittenOrDocumented compares the tables of natives with the JDK's image and with the manual.
func TestEveryNativeMethodIsWrittenOrDocumented(t *testing.T) {
	jdk, image := jdktest.JDK(t), jdktest.Image(t)
	library, excused := New(Config{JDK: jdk, Image: image, Host: host.New()}), readExcuses(t)
	for resource, err := range image.Names() {
		if err != nil {
			t.Fatal(err)
		}
		class, isClass := strings.CutSuffix(resource.Name, ".class")
		if !isClass {
			continue
		}
		table, unused := library.Natives(class), map[string]bool{}
		for key := range table {
			unused[key] = key != vm.OtherMethods
		}
		for _, m := range nativeMethods(t, image, resource.Module, resource.Name) {
			name := strings.ReplaceAll(class, "/", ".") + "." + m.Name
			if table[m.Name] == nil && table[m.Name+m.Descriptor] == nil && !excused.cover(resource.Module, name) {
				t.Errorf("%s, in %s, is neither written nor named in docs/compatibility.md", name, resource.Module)
			}
			unused[m.Name], unused[m.Name+m.Descriptor] = false, false
		}
		for key, isUnused := range unused {
			if isUnused && !isFromUpdate(class+"."+key) {
				t.Errorf("%s has no native method %s", class, key)
			}
		}
	}
	for name, needed := range excused {
		if !needed {
			t.Errorf("docs/compatibility.md says that %s is not written, but it is, or the JDK has no such native method", name)
		}
	}
}

// isFromUpdate reports whether only later updates of JDK 25 have a native method.
func isFromUpdate(method string) bool {
	return method == "java/lang/ref/Reference.get0" || method == "sun/management/VMManagementImpl.endAOTRecording"
}

func nativeMethods(t *testing.T, image *classpath.Image, module, name string) (methods []classfile.Member) {
	t.Helper()
	data, err := image.Resource(module, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := classfile.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range file.Methods {
		if m.Access.Has(classfile.AccNative) {
			methods = append(methods, m)
		}
	}
	return methods
}
