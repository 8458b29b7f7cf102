package image

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The classes in which booting leaves something of its process.
const (
	system            = "java/lang/System"
	miscVM            = "jdk/internal/misc/VM"
	unsafeConstants   = "jdk/internal/misc/UnsafeConstants"
	staticProperty    = "jdk/internal/util/StaticProperty"
	collections       = "java/util/ImmutableCollections"
	threadIdentifiers = "java/lang/Thread$ThreadIdentifiers"
	descriptor        = "java/io/FileDescriptor"
	terminator        = "java/lang/Terminator"
	classLoaders      = "jdk/internal/loader/ClassLoaders"
)

// placeholderProperties lists the properties whose values differ between runs without the command line saying so.
func placeholderProperties() []string {
	return []string{
		"user.dir", "user.home", "user.name", "user.language", "user.script", "user.country", "user.variant",
		"java.class.path", "java.library.path", "java.vm.info", "os.arch", "os.version",
	}
}

// isRefreshed reports whether refresh replaces all that booting derives from a property.
func isRefreshed(name string) bool {
	return strings.HasPrefix(name, "user.") || name == "java.io.tmpdir" || slices.Contains(placeholderProperties(), name)
}

// Resume takes the place of Boot on a restored VM. t is a new thread, and becomes the main one.
func (img *Image) Resume(t *vm.Thread) error {
	unstarted := t.Wake(img.path)
	_, err := refresh(t, img.consumed)
	if err == nil && img.reencode {
		err = reencode(t)
	}
	for i := 0; i < len(unstarted) && err == nil; i++ {
		err = t.StartLate(unstarted[i].Ref())
	}
	if err != nil {
		return errors.New(t.Describe(err))
	}
	return nil
}

// refresh does again the parts of booting that depend on the process. Some of the fields are
// constants to the compiler, so each is written before any method that reads it has run.
// Saved code must not take them for constants either, so it returns them.
func refresh(t *vm.Thread, consumed []string) (varying []*vm.Field, err error) {
	p := &patcher{t: t}
	salt := rand.Uint32()
	*static[int64](p, collections, "SALT32L") = int64(salt)
	*static[bool](p, collections, "REVERSE") = salt&1 == 0
	*static[int64](p, threadIdentifiers, "NEXT_TID_OFFSET") = nextThreadID(t)
	*static[int32](p, unsafeConstants, "PAGE_SIZE") = int32(os.Getpagesize()) // an executable runs under other kernels
	p.call("java/util/concurrent/ConcurrentHashMap", "runtimeSetup", "()V")
	p.field("java/util/concurrent/ConcurrentHashMap", "NCPU") // which that has written

	p.refreshProperties(consumed)
	p.setField("java/io/File", "FS", "userDir", *static[heap.Ref](p, staticProperty, "USER_DIR"))
	p.refreshClassPath()
	for fd, name := range []string{"in", "out", "err"} {
		appending := p.call(descriptor, "getAppend", "(I)Z", vm.Int(fd)).Bool()
		if stream := *static[heap.Ref](p, descriptor, name); p.err == nil {
			*vm.FieldOf[bool](t.VM, stream, "append") = appending
		}
	}
	p.setStatic(terminator, "handler", 0)
	p.call(terminator, "setup", "()V")
	return p.touched, p.err
}

func nextThreadID(t *vm.Thread) int64 { return int64(uintptr(unsafe.Pointer(t.VM.NextThreadID()))) }

// refreshProperties follows System.initPhase1.
func (p *patcher) refreshProperties(consumed []string) {
	t := p.t
	initial := t.Hold(p.call("jdk/internal/util/SystemProps", "initProperties", "()Ljava/util/Map;").Ref())
	defer initial.Release()
	p.call("java/lang/VersionProps", "init", "(Ljava/util/Map;)V", initial.Value())

	level := static[int32](p, miscVM, "initLevel")
	booted := *level
	*level = 0
	p.setStatic(miscVM, "savedProps", 0)
	p.call(miscVM, "saveProperties", "(Ljava/util/Map;)V", initial.Value())
	*level = booted

	p.setStatic(system, "props", p.call(system, "createProperties", "(Ljava/util/Map;)Ljava/util/Properties;", initial.Value()).Ref())
	for _, name := range consumed {
		p.call(system, "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;", p.text(name))
	}
	if c := p.class(staticProperty); p.err == nil {
		for i := range c.Fields() {
			p.touched = append(p.touched, &c.Fields()[i])
		}
		// Compiled, it would take the fields that it is writing for constants.
		_, p.err = t.VM.Interpreter.Run(t, c.DeclaredMethod(classfile.ClassInitializerName, "()V"), nil)
	}
}

// refreshClassPath follows the initialiser of ClassLoaders.
func (p *patcher) refreshClassPath() {
	t := p.t
	hasMainModule := p.property("jdk.module.main") != 0
	path := p.property("java.class.path")
	if hasMainModule && t.VM.GoString(path) == "" {
		path = 0 // which is no path, where the empty one is the working folder
	}
	search := p.construct("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", vm.Object(path), vm.Bool(false))
	p.setField(classLoaders, "APP_LOADER", "ucp", search.Ref())
}

// forget clears what refresh writes, so that a placeholder which is still there shows a copy that it would miss.
func forget(t *vm.Thread) error {
	p := &patcher{t: t}
	*static[int64](p, threadIdentifiers, "NEXT_TID_OFFSET") = 0
	*static[int64](p, collections, "SALT32L") = 0
	*static[bool](p, collections, "REVERSE") = false
	p.setStatic(system, "props", 0)
	p.setStatic(miscVM, "savedProps", 0)
	p.setStatic("jdk/internal/reflect/ReflectionFactory", "config", 0) // the warm-up read it from properties that a program may yet set
	p.setField("java/io/File", "FS", "userDir", 0)
	p.setField(classLoaders, "APP_LOADER", "ucp", 0)
	if c := p.class(staticProperty); p.err == nil {
		for _, f := range c.Fields() {
			if f.IsStatic() && f.Kind == classfile.Reference {
				t.Store(c.Mirror, f.Offset, 0)
			}
		}
	}
	return p.err
}

// patcher reaches into the class library. After its first failure it does nothing.
type patcher struct {
	t       *vm.Thread
	touched []*vm.Field
	err     error
}

func (p *patcher) class(name string) (c *vm.Class) {
	if p.err == nil {
		c, p.err = p.t.BootClass(name)
	}
	return c
}

// field returns nil for a field that this JDK lacks, which fails the dump and so never a run.
func (p *patcher) field(class, name string) (f *vm.Field) {
	if c := p.class(class); p.err == nil {
		if f = c.DeclaredField(name); f == nil {
			p.err = vm.Errorf("java/lang/NoSuchFieldError", "%s.%s", c, name)
		}
		p.touched = append(p.touched, f)
	}
	return f
}

func static[T any](p *patcher, class, name string) *T {
	if f := p.field(class, name); f != nil {
		return heap.At[T](p.t.Space, f.StaticAddr())
	}
	return new(T)
}

func (p *patcher) setStatic(class, name string, value heap.Ref) {
	if f := p.field(class, name); f != nil {
		p.t.Store(f.Class.Mirror, f.Offset, value)
	}
}

// setField writes a field of the object in a static field.
func (p *patcher) setField(class, holder, name string, value heap.Ref) {
	if obj := *static[heap.Ref](p, class, holder); p.err == nil {
		p.t.VM.SetRef(obj, name, value)
	}
}

func (p *patcher) call(class, name, descriptor string, args ...vm.Value) (result vm.Value) {
	if p.err == nil {
		result, p.err = p.t.CallStatic(class, name, descriptor, args...)
	}
	return result
}

func (p *patcher) construct(class, descriptor string, args ...vm.Value) (result vm.Value) {
	if p.err == nil {
		result, p.err = vm.Returning(p.t.Construct(class, descriptor, args...))
	}
	return result
}

func (p *patcher) text(s string) vm.Value {
	var obj heap.Ref
	if p.err == nil {
		obj, p.err = p.t.NewString(s)
	}
	return vm.Object(obj)
}

func (p *patcher) property(name string) heap.Ref {
	return p.call(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", p.text(name)).Ref()
}
