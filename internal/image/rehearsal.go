package image

import (
	"bytes"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Nearly every run starts by loading a main class from a class path. A dump rehearses that with
// a loader of its own, on a folder that exists only here and holds one class.
const (
	stageFolder = "/bromo-warm-up"
	stageClass  = "BromoWarmUp"
	stageFile   = stageFolder + "/" + stageClass + ".class"
	// stageDescriptor is what opening that file gives.
	stageDescriptor = 3
)

// stage is the file system of a dump.
type stage struct {
	guard   *guard
	content bytes.Reader // of stageFile
	open    bool
}

// standIn returns what a dump runs in place of a native method for files, or nil.
func (s *stage) standIn(method string) vm.NativeFunc {
	size := func(*vm.Thread, vm.Args) (vm.Value, error) { return vm.Long(s.content.Size()), nil }
	switch method {
	case "java/io/UnixFileSystem.canonicalize0":
		return s.onPath(func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return a.Value(1), nil })
	case "java/io/UnixFileSystem.getBooleanAttributes0":
		return s.onPath(attributes)
	case "java/io/UnixFileSystem.getLength0":
		return s.onPath(size)
	case "java/io/FileInputStream.open0":
		return s.onPath(func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			*descriptorOf(t, a.Ref(0)), s.open = stageDescriptor, true
			return 0, nil
		})
	case "java/io/FileInputStream.readBytes":
		return s.onDescriptor(func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if n, err := s.content.Read(heap.Elements[byte](t.Space, a.Ref(1))[a.Int(2):][:a.Int(3)]); err == nil {
				return vm.Int(n), nil
			}
			return vm.Int(-1), nil
		})
	case "java/io/FileDescriptor.close0":
		return s.onDescriptor(func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			*descriptorOf(t, a.Ref(0)), s.open = -1, false
			return 0, nil
		})
	}
	return nil
}

func attributes(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const exists, regular, directory = 1, 2, 4
	switch pathOf(t, a.Ref(1)) {
	case stageFolder:
		return vm.Int(exists | directory), nil
	case stageFile:
		return vm.Int(exists | regular), nil
	}
	return 0, nil
}

// onPath serves calls about the stage, or about the placeholder that is the class path.
func (s *stage) onPath(f vm.NativeFunc) vm.NativeFunc {
	return s.guard.onlyIf(f, func(t *vm.Thread, a vm.Args) bool {
		path := pathOf(t, a.Ref(1))
		return path == "/"+placeholder || strings.HasPrefix(path, stageFolder)
	})
}

func (s *stage) onDescriptor(f vm.NativeFunc) vm.NativeFunc {
	return s.guard.onlyIf(f, func(t *vm.Thread, a vm.Args) bool { return *descriptorOf(t, a.Ref(0)) == stageDescriptor })
}

// pathOf takes a String or a File.
func pathOf(t *vm.Thread, obj heap.Ref) string {
	if t.ClassOf(obj) != t.VM.Known.String {
		obj = t.VM.GetRef(obj, "path")
	}
	return t.VM.GoString(obj)
}

// descriptorOf takes a FileDescriptor or a stream.
func descriptorOf(t *vm.Thread, obj heap.Ref) *int32 {
	if t.ClassOf(obj).Name != descriptor {
		obj = t.VM.GetRef(obj, "fd")
	}
	return vm.FieldOf[int32](t.VM, obj, "fd")
}

// rehearseLaunch has the launcher's helper check a main class that comes from the stage.
func (s *stage) rehearseLaunch(t *vm.Thread) error {
	class := classfile.NewBuilder(stageClass, "java/lang/Object")
	class.AddMethod(publicStatic, "main", expand("([<String>)V"), 0, 1).Op(classfile.Return)
	content, err := class.Bytes()
	s.content.Reset(content)

	p := &patcher{t: t, err: err}
	search := p.construct("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", p.text(stageFolder), vm.Bool(false))
	loader := t.Hold(p.construct(classLoaders+"$AppClassLoader", expand("(<jdk/internal/loader/BuiltinClassLoader><jdk/internal/loader/URLClassPath>)V"),
		vm.Object(*static[heap.Ref](p, classLoaders, "PLATFORM_LOADER")), search).Ref())
	defer loader.Release()
	// The helper asks for the system class loader, which for now is this one.
	real := t.Hold(*static[heap.Ref](p, "java/lang/ClassLoader", "scl"))
	p.setStatic("java/lang/ClassLoader", "scl", loader.Ref())
	const helper, classMode = "sun/launcher/LauncherHelper", 1
	p.call(helper, "checkAndLoadMain", expand("(ZI<String>)<Class>"), vm.Bool(true), vm.Int(classMode), p.text(stageClass))
	p.setStatic("java/lang/ClassLoader", "scl", real.Ref())
	p.setStatic(helper, "appClass", 0)
	p.setStatic(helper, "ostream", 0)
	if s.open { // a later run would close whatever had that descriptor
		return s.guard.object("loading a class leaves its file open")
	}
	return p.err
}
