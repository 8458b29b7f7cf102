package vm

import (
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// The calls and loop iterations that the interpreter makes between reports to the compiler.
// Running out of budget is also when it polls.
const (
	firstCallBudget, largestCallBudget = 32, 1024
	LoopBudget                         = 256
)

// Invoke runs exactly the method m, in whichever tier it has reached. It neither
// dispatches nor initialises m's class. args is read before any object can move.
func (t *Thread) Invoke(m *Method, args []Value) (result Value, err error) {
	if t.crossings >= maxCrossings {
		return 0, t.StackOverflow()
	}
	t.crossings++
	if m.IsCompiled() && !m.Access.Has(classfile.AccNative) {
		result, err = t.VM.Compiler.Call(t, m, args)
	} else {
		result, err = t.invoke(m, args)
	}
	t.crossings--
	return result, err
}

func (t *Thread) invoke(m *Method, args []Value) (Value, error) {
	for m.Linker != NoLinker {
		var err error
		if m, err = t.LinkerTarget(m, args); err != nil {
			return 0, err
		}
		args = args[:m.ArgCount]
	}
	switch {
	case m.Access.Has(classfile.AccNative), m.substituted:
		return t.InvokeNative(m, args)
	case m.Access.Has(classfile.AccAbstract):
		return 0, abstractMethodError(t.ClassOf(args[0].Ref()), m)
	}
	if !m.IsCompiled() && m.CallBudget <= 0 {
		args = slices.Clone(args) // the caller's may be reused, or lie on a stack that moves
		_ = t.preserving(m, args, func() error { t.ReportCalls(m); return nil })
	}
	if m.IsCompiled() {
		return t.VM.Compiler.Call(t, m, args)
	}
	m.CallBudget--
	return t.VM.Interpreter.Run(t, m, args)
}

// ReportCalls tells the compiler that m has used its CallBudget. Objects may move. The
// interpreter grants the next budget once it is able to run m without further checks.
func (t *Thread) ReportCalls(m *Method) {
	defer t.Hold(m.Class.Mirror).Release() // the handle that led to m may get another form
	if t.VM.Compiler != nil {
		t.VM.Compiler.HotCall(t, m)
	}
	t.Poll()
	if m.Code != 0 && !m.IsCompiled() {
		budget := min(max(m.Calls/2, firstCallBudget), largestCallBudget)
		m.Calls += budget
		platform.Publish((*uint32)(unsafe.Pointer(&m.CallBudget)), budget) // whoever finds a budget takes the code to be ready
	}
}

// ReportLoops renews m's LoopBudget, and polls.
func (t *Thread) ReportLoops(m *Method) {
	m.Loops += LoopBudget
	m.LoopBudget = LoopBudget
	t.Poll()
}

func argumentsSize(args []Value) uintptr { return FrameHeaderSize + 8*uintptr(len(args)) }

func (t *Thread) pushArguments(m *Method, args []Value, flags FrameFlags) Args {
	copy(t.PushFrame(m.ID, argumentsSize(args), NativeFrame|flags).Slots(len(args)), args)
	return Args{t, t.Top}
}

// InvokeNative is Invoke for a native method that is no linker.
func (t *Thread) InvokeNative(m *Method, args []Value) (Value, error) {
	if size := argumentsSize(args); !t.HasRoom(size) {
		if err := t.EnsureStack(size); err != nil {
			return 0, err
		}
	}
	a, handles := t.pushArguments(m, args, 0), len(t.handles)
	var result Value
	var err error
	if t.VM.order(); m.Access.Has(classfile.AccSynchronized) {
		result, err = t.callSynchronized(m, a)
	} else {
		result, err = m.Native()(t, a)
	}
	if t.VM.order(); t.IsStopping() {
		err = t.hastenStop(err)
	}
	if err != nil {
		err = t.Throw(t.Catch(err)) // made here, so that the stack trace shows this frame
	}
	t.handles = t.handles[:handles]
	t.PopFrame()
	return result, err
}

func (t *Thread) callSynchronized(m *Method, a Args) (Value, error) {
	lock := t.Hold(m.Class.Mirror)
	if !m.IsStatic() {
		lock.Set(a.Ref(0))
	}
	if err := t.Lock(lock.Ref()); err != nil {
		return 0, err
	}
	result, err := m.Native()(t, a)
	if unlockErr := t.Unlock(lock.Ref()); err == nil {
		err = unlockErr
	}
	return result, err
}

// Native returns the implementation of a native method. If there is none, the result
// throws UnsatisfiedLinkError.
func (m *Method) Native() NativeFunc {
	if f, ok := m.InterpreterState.Load().(NativeFunc); ok {
		return f
	}
	c := m.Class
	c.nativesOnce.Do(func() {
		if c.Flags&Privileged != 0 {
			c.natives = c.VM.Library.Natives(c.Name)
		}
	})
	f := c.natives.find(m)
	if f == nil {
		f = c.natives[OtherMethods]
	}
	if f == nil {
		f = unsatisfied
	}
	m.InterpreterState.Store(f)
	return f
}

func (natives Natives) find(m *Method) NativeFunc {
	if natives == nil {
		return nil
	}
	if f := natives[m.Name+m.Descriptor]; f != nil {
		return f
	}
	return natives[m.Name]
}

func unsatisfied(_ *Thread, a Args) (Value, error) {
	return 0, Errorf(UnsatisfiedLinkError, "'%s'", a.Method())
}

// Call is Invoke with the arguments spelled out.
func (t *Thread) Call(m *Method, args ...Value) (Value, error) { return t.Invoke(m, args) }

// Select returns the method that a virtual or interface call of m runs on a receiver.
// Objects do not move.
func (t *Thread) Select(m *Method, receiver heap.Ref) (*Method, error) {
	if receiver == 0 {
		return nil, NullPointer()
	}
	return t.ClassOf(receiver).Select(m)
}

// Select returns the method that a virtual or interface call of m runs on an instance of c.
func (c *Class) Select(m *Method) (*Method, error) {
	switch {
	case m.IsFinal():
		return m, nil
	case m.Class.IsInterface():
		return c.SelectInterface(m)
	}
	return c.VM.Method(c.VTable()[m.VTableIndex]), nil
}

// CallVirtual calls a method of the JDK on args[0], which may override it.
func (t *Thread) CallVirtual(name, descriptor string, args ...Value) (Value, error) {
	if args[0].Ref() == 0 {
		return 0, NullPointer()
	}
	c := t.ClassOf(args[0].Ref()).libraryAncestor()
	m := c.LookupMethod(name, descriptor)
	if m == nil {
		return 0, noSuchMethod(c, name, descriptor)
	}
	m, err := t.Select(m, args[0].Ref())
	if err != nil {
		return 0, err
	}
	return t.Invoke(m, args)
}

// CallStatic calls a static method of a boot class, which it loads and initialises first.
func (t *Thread) CallStatic(class, name, descriptor string, args ...Value) (Value, error) {
	m, err := t.BootMethod(class, name, descriptor)
	if err == nil {
		err = t.preserving(m, args, func() error { return t.Initialize(m.Class) })
	}
	if err != nil {
		return 0, err
	}
	return t.Invoke(m, args)
}

// Construct makes an instance of a boot class with the constructor of that descriptor.
func (t *Thread) Construct(class, descriptor string, args ...Value) (heap.Ref, error) {
	m, err := t.BootMethod(class, "<init>", descriptor)
	if err != nil {
		return 0, err
	}
	return t.ConstructWith(m, args...)
}

// ConstructWith initialises the class of a constructor, and makes an instance with it.
func (t *Thread) ConstructWith(constructor *Method, args ...Value) (heap.Ref, error) {
	obj := t.Hold(0)
	defer obj.Release()
	args = append([]Value{0}, args...)
	err := t.preserving(constructor, args, func() error {
		fresh, err := t.New(constructor.Class)
		obj.Set(fresh)
		return err
	})
	if err == nil {
		args[0] = obj.Value()
		_, err = t.Invoke(constructor, args)
	}
	return obj.Ref(), err
}

// preserving keeps the arguments of a call to m up to date while f moves objects.
func (t *Thread) preserving(m *Method, args []Value, f func() error) error {
	t.ForceStack(argumentsSize(args))
	t.pushArguments(m, args, Invisible)
	err := f()
	copy(args, t.FrameAt(t.Top).Slots(len(args)))
	t.PopFrame()
	return err
}

// BootMethod returns a method that a boot class declares. Objects do not move.
func (t *Thread) BootMethod(class, name, descriptor string) (*Method, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return nil, err
	}
	if m := c.DeclaredMethod(name, descriptor); m != nil {
		return m, nil
	}
	return nil, noSuchMethod(c, name, descriptor)
}
