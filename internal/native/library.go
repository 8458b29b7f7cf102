// Package native is the VM's side of the class library: it finds boot classes, and implements
// native methods, in a folder for each Java package.
//
// Invariants:
//   - A class's table of natives is built when one of them is first called. Nothing runs at
//     Go's start-up, and all state belongs to one VM.
//   - A native method that can allocate, run Java or block reads its arguments afresh afterwards.
//   - Exceptions have HotSpot's classes and messages, which programs print and compare.
package native

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bromo-vm/bromo/internal/assertion"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/native/absent"
	"github.com/bromo-vm/bromo/internal/native/bignum"
	"github.com/bromo-vm/bromo/internal/native/callsite"
	"github.com/bromo-vm/bromo/internal/native/digest"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/invoke"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/native/loader"
	"github.com/bromo-vm/bromo/internal/native/management"
	"github.com/bromo-vm/bromo/internal/native/misc"
	"github.com/bromo-vm/bromo/internal/native/ref"
	"github.com/bromo-vm/bromo/internal/native/reflect"
	"github.com/bromo-vm/bromo/internal/native/system"
	"github.com/bromo-vm/bromo/internal/native/util"
	"github.com/bromo-vm/bromo/internal/native/zip"
	"github.com/bromo-vm/bromo/internal/vm"
)

type (
	// Property is a system property.
	Property = util.Property
	// Assertions says in which classes assert statements run.
	Assertions = assertion.Switches
)

// Config is what the class library can learn of how its VM was started.
type Config struct {
	JDK   classpath.JDK
	Image *classpath.Image
	// BootPath is searched for the boot loader's classes that are in no module.
	BootPath classpath.Path
	// Patches are searched before the image, by module.
	Patches map[string]classpath.Path
	Host    *host.Host
	// Properties come from the command line. They override the VM's own, and the last of a key wins.
	Properties []Property
	// VMInfo is the value of java.vm.info.
	VMInfo string
	// VMArgs are the options that the VM was started with.
	VMArgs     []string
	Assertions Assertions
	// Processors is what Runtime.availableProcessors returns.
	Processors          int
	HelpfulNullPointers bool
}

// Library implements vm.Library for one VM.
type Library struct{ config Config }

// New returns the class library of a VM.
func New(config Config) *Library { return &Library{config} }

// Image returns the mapping of the files in the JDK's image.
func (l *Library) Image() []byte { return l.config.Image.Contents() }

// BootClass returns a class file of a module, or of the boot class path, and where it came from.
func (l *Library) BootClass(module, name string) (data []byte, source string, err error) {
	file, path := name+".class", l.config.BootPath
	if module != "" {
		path = l.config.Patches[module]
	}
	data, entry, err := path.Resource(file)
	switch {
	case err == nil:
		return data, entry.Path, nil
	case module == "" || !errors.Is(err, fs.ErrNotExist):
		return nil, "", err
	}
	data, err = l.config.Image.Resource(module, file)
	return data, "jrt:/" + module, err
}

// Natives builds the native methods of a class of the JDK, or returns nil if it has none here.
func (l *Library) Natives(class string) vm.Natives {
	if natives := l.languageNatives(class); natives != nil {
		return natives
	}
	if natives := system.Natives(l.config.Host, class); natives != nil {
		return natives
	}
	return absent.Natives(class)
}

// PlanAdapter links the sites of the language's own features, unless a property asks the library to treat them specially.
func (l *Library) PlanAdapter(t *vm.Thread, caller *vm.Class, index uint16) (*vm.Adapter, error) {
	for _, p := range l.config.Properties {
		if strings.HasPrefix(p.Key, "jdk.invoke.") || strings.HasPrefix(p.Key, "jdk.internal.lambda.") {
			return nil, nil
		}
	}
	return callsite.Plan(t, caller, index)
}

// Substitutes builds the Go code that replaces methods of a boot class, or returns nil.
func (l *Library) Substitutes(class string) vm.Natives {
	switch vm.PackageName(class) {
	case "java/lang":
		return lang.Substitutes(class)
	case "java/math":
		return bignum.Substitutes(class)
	case "sun/security/provider", "com/sun/crypto/provider":
		return digest.Substitutes(class)
	case "java/util/zip":
		return zip.Substitutes(class)
	case "sun/awt", "sun/java2d", "sun/java2d/cmm/lcms":
		return absent.Substitutes(class)
	case "jdk/internal/util":
		return util.Substitutes(class)
	case "jdk/internal/jimage":
		return loader.Substitutes(l.config.Image, class)
	}
	return nil
}

func (l *Library) languageNatives(class string) vm.Natives {
	c := &l.config
	switch vm.PackageName(class) {
	case "java/lang", "java/io":
		return lang.Natives(lang.Config{Assertions: &c.Assertions, Processors: c.Processors, HelpfulNullPointers: c.HelpfulNullPointers}, class)
	case "java/lang/invoke":
		return invoke.Natives(class)
	case "java/lang/ref":
		return ref.Natives(class)
	case "java/lang/reflect", "jdk/internal/reflect":
		return reflect.Natives(class)
	case "jdk/internal/loader", "jdk/internal/jimage":
		return loader.Natives(c.Image, c.BootPath, class)
	case "jdk/internal/misc", "jdk/internal/perf", "jdk/internal/vm", "jdk/internal/vm/vector", "sun/rmi/transport":
		if class == management.SnapshotClass {
			return management.Natives(c.Processors, class)
		}
		return misc.Natives(c.Host, c.VMArgs, class)
	case "sun/management", "com/sun/management/internal", "jdk/internal/platform":
		return management.Natives(c.Processors, class)
	case "java/util", "jdk/internal/util":
		return util.Natives(util.Config{Host: c.Host, JDK: c.JDK, VMInfo: c.VMInfo, Properties: c.Properties}, class)
	}
	return nil
}
