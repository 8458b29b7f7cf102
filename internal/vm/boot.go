package vm

import (
	"errors"
	"fmt"
	"os"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// ErrBootLayer is Boot's error when the module system cannot start. The class library has printed why.
var ErrBootLayer = errors.New("the boot layer could not be built")

// Boot starts the class library on t, a new thread that becomes the main one. The order
// of the steps is the one that the library's initialisers depend on.
func (t *Thread) Boot() error {
	for _, step := range []func() error{
		t.loadKnownClasses,
		t.preallocateOutOfMemory,
		t.initializing("java/lang/String", "java/lang/System", "java/lang/Class", "java/lang/ThreadGroup"),
		t.becomeMainThread,
		t.initializing("java/lang/Module"),
		t.describeMachine,
		t.initializing("java/lang/reflect/Method", "java/lang/ref/Finalizer"),
		t.systemPhase("initPhase1"),
		t.initializing(OutOfMemoryError, StackOverflowError, "java/lang/invoke/MethodHandle",
			"java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"),
		t.buildBootLayer,
		t.systemPhase("initPhase3"),
	} {
		if err := step(); errors.Is(err, ErrThrown) {
			return errors.New(t.Describe(err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) initializing(names ...string) func() error {
	return func() error {
		for _, name := range names {
			if _, err := t.InitializedClass(name); err != nil {
				return err
			}
		}
		return nil
	}
}

func (t *Thread) systemPhase(name string) func() error {
	return func() error {
		_, err := t.CallStatic("java/lang/System", name, "()V")
		return err
	}
}

func (t *Thread) buildBootLayer() error {
	status, err := t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", Bool(false), Bool(false))
	if err == nil && status.Int() != 0 {
		return ErrBootLayer
	}
	t.VM.root.modulesReady = true
	return err
}

// loadKnownClasses breaks the circle that every class has a mirror, whose class has supertypes.
func (t *Thread) loadKnownClasses() (err error) {
	vm, known := t.VM, &t.VM.Known
	load := func(name string) (c *Class) {
		if err == nil {
			c, err = t.BootClass(name)
		}
		return c
	}
	offset := func(class, name string) uintptr {
		if c := load(class); c != nil {
			if f := c.DeclaredField(name); f != nil {
				return f.Offset
			}
			err = fmt.Errorf("the JDK's class %s has no field %s", c, name)
		}
		return 0
	}
	known.Object = load("java/lang/Object")
	known.Serializable, known.Cloneable = load("java/io/Serializable"), load("java/lang/Cloneable")
	vm.Offsets.MirrorClass = offset("java/lang/Class", "vmclass")
	known.Class = load("java/lang/Class")
	for _, c := range vm.Classes() {
		if err == nil {
			err = vm.makeMirror(c)
		}
	}
	known.String, known.Throwable, known.Thread = load("java/lang/String"), load("java/lang/Throwable"), load("java/lang/Thread")
	vm.Offsets.StringValue, vm.Offsets.StringCoder = offset("java/lang/String", "value"), offset("java/lang/String", "coder")
	vm.Offsets.loaderRecord, vm.Offsets.moduleRecord = offset("java/lang/ClassLoader", "vmloader"), offset("java/lang/Module", "vmmodule")
	vm.Offsets.loaderAnchor = offset("java/lang/ClassLoader", "vmanchor")
	vm.Offsets.MemberTarget = offset("java/lang/invoke/MemberName", "vmtarget")
	vm.Offsets.HandleForm, vm.Offsets.FormEntry = offset("java/lang/invoke/MethodHandle", "form"), offset("java/lang/invoke/LambdaForm", "vmentry")
	vm.Offsets.backtrace, vm.Offsets.depth = offset("java/lang/Throwable", "backtrace"), offset("java/lang/Throwable", "depth")
	vm.Offsets.threadLink, vm.Offsets.interrupted = offset("java/lang/Thread", "eetop"), offset("java/lang/Thread", "interrupted")
	vm.Offsets.threadHolder, vm.Offsets.threadStatus = offset("java/lang/Thread", "holder"), offset("java/lang/Thread$FieldHolder", "threadStatus")
	vm.Offsets.DescriptorNumber = offset("java/io/FileDescriptor", "fd")
	references := heap.ReferenceLayout{
		Referent:      offset("java/lang/ref/Reference", "referent"),
		Discovered:    offset("java/lang/ref/Reference", "discovered"),
		SoftTimestamp: offset("java/lang/ref/SoftReference", "timestamp"),
	}
	clock := offset("java/lang/ref/SoftReference", "clock")
	if err != nil {
		return err
	}
	references.SoftClock = heap.Addr(load("java/lang/ref/SoftReference").Mirror)<<heap.RefShift + heap.Addr(clock)
	vm.Heap.SetReferenceLayout(references)
	return t.definePrimitives()
}

func (t *Thread) definePrimitives() (err error) {
	vm := t.VM
	for kind := classfile.Void; kind < classfile.Reference; kind++ {
		c, err := vm.definePrimitive(kind)
		if err == nil && kind != classfile.Void {
			vm.Known.Arrays[kind], err = c.ArrayClass()
		}
		if err != nil {
			return err
		}
	}
	vm.Known.Arrays[classfile.Reference], err = vm.Known.Object.ArrayClass()
	return err
}

// becomeMainThread makes t's java.lang.Thread, whose constructor already needs a current thread.
func (t *Thread) becomeMainThread() error {
	system, err := t.Holding(t.Construct("java/lang/ThreadGroup", "()V"))
	defer system.Release()
	if err != nil {
		return err
	}
	name, err := t.Holding(t.NewString("main"))
	if err != nil {
		return err
	}
	group, err := t.Holding(t.Construct("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system.Value(), name.Value()))
	if err != nil {
		return err
	}
	return t.Attach(group, name)
}

// describeMachine overwrites the placeholders that UnsafeConstants' initialiser stores.
func (t *Thread) describeMachine() error {
	c, err := t.InitializedClass("jdk/internal/misc/UnsafeConstants")
	if err != nil {
		return err
	}
	*StaticField[int32](c, "ADDRESS_SIZE0") = 8
	*StaticField[int32](c, "PAGE_SIZE") = int32(os.Getpagesize())
	*StaticField[bool](c, "UNALIGNED_ACCESS") = true
	return nil
}
