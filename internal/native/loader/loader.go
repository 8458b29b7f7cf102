// Package loader implements the native methods of jdk.internal.loader and jdk.internal.jimage:
// the boot loader's packages, the JDK's image, and native libraries. bromo loads no machine
// code, so a library is either one whose natives are built in, or an error.
package loader

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/native/absent"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(image *classpath.Image, bootPath classpath.Path, class string) vm.Natives {
	switch class {
	case "jdk/internal/loader/BootLoader":
		return vm.Natives{
			"setBootLoaderUnnamedModule0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
				return 0, t.VM.SetBootUnnamedModule(a.Ref(0))
			},
			"getSystemPackageNames": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				return vm.Returning(t.NewStringArray(slices.Sorted(maps.Keys(bootPackages(t, bootPath)))))
			},
			"getSystemPackageLocation": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
				return vm.Returning(glue.OptionalText(t, bootPackages(t, bootPath)[a.String(0)]))
			},
		}
	case "jdk/internal/loader/NativeLibraries":
		return vm.Natives{"findBuiltinLib": findBuiltinLibrary, "load": loadLibrary, "unload": glue.Nothing}
	case "jdk/internal/loader/RawNativeLibraries":
		return vm.Natives{"load0": glue.Constant(vm.Bool(false)), "unload0": glue.Nothing}
	case "jdk/internal/loader/NativeLibrary":
		return vm.Natives{"findEntry0": glue.Nothing}
	case "jdk/internal/jimage/NativeImageBuffer":
		return vm.Natives{"getNativeMap": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if a.String(0) != image.Path() {
				return 0, nil
			}
			address := uintptr(unsafe.Pointer(unsafe.SliceData(image.Bytes())))
			return vm.Returning(t.Construct("java/nio/DirectByteBuffer", "(JJ)V", vm.Long(address), vm.Long(len(image.Bytes()))))
		}}
	}
	return nil
}

// Substitutes builds the Go code that replaces methods of a class, or returns nil.
func Substitutes(image *classpath.Image, class string) vm.Natives {
	const reader = "jdk/internal/jimage/BasicImageReader"
	if class != reader || !image.IsLazy() {
		return nil
	}
	// The library reads all contents through this method, so it is where they must come to be in the mapping.
	return vm.Natives{"readBuffer": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		offset, size := a.Long(1), a.Long(2)
		if err := image.Fill(uint64(offset), uint64(size)); err != nil {
			return 0, vm.Errorf(vm.InternalError, "%v", err)
		}
		return t.CallStatic(reader, "slice", "(Ljava/nio/ByteBuffer;II)Ljava/nio/ByteBuffer;",
			vm.Object(t.VM.GetRef(a.Ref(0), "memoryMap")), vm.Int(int32(offset)), vm.Int(int32(size)))
	}}
}

// bootPackages returns where each of the boot loader's packages came from: a module, a folder or a jar.
func bootPackages(t *vm.Thread, bootPath classpath.Path) map[string]string {
	packages := t.VM.BootPackages()
	for name, location := range packages {
		if location != "" {
			continue
		}
		delete(packages, name)
		for _, entry := range bootPath {
			if _, err := fs.Stat(entry.Files, name); err == nil || name == "" {
				packages[name] = entry.Path
				break
			}
		}
	}
	return packages
}

func libraryName(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file), "lib"), ".")
	return name
}

func findBuiltinLibrary(t *vm.Thread, a vm.Args) (vm.Value, error) {
	switch name := libraryName(a.String(0)); name {
	case "awt", "lcms", "java", "jimage", "nio", "net", "extnet", "zip", "management", "management_ext", "prefs", "jaas", "rmi", "syslookup":
		return vm.Returning(t.NewString(name))
	}
	return 0, nil
}

func loadLibrary(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const jniVersion = 0x0001_0008 // the least that a built-in library may ask for
	builtIn, mustLoad := a.Bool(2), a.Bool(3)
	switch {
	case builtIn:
		*vm.FieldOf[int64](t.VM, a.Ref(0), "handle") = 1
		*vm.FieldOf[int32](t.VM, a.Ref(0), "jniVersion") = jniVersion
	case mustLoad:
		return 0, absent.Library(libraryName(a.String(1)), a.String(1))
	}
	return vm.Bool(builtIn), nil
}
