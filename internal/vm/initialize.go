package vm

import (
	"fmt"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
)

// initializations tracks the classes that are Initializing. Its lock stands for the LC of JVMS 5.5.
type initializations struct {
	lock    sync.Mutex
	running map[*Class]initialization
}

type initialization struct {
	by   *Thread
	done chan struct{}
}

// Initialize links and initialises a class by the procedure of JVMS 5.5. If this thread is
// already initialising it, it returns at once.
func (t *Thread) Initialize(c *Class) error {
	if c.IsInitialized() {
		return nil
	}
	if err := t.Link(c); err != nil {
		return err
	}
	mine, err := t.claimInitialization(c)
	if !mine {
		t.noteReentry(c)
		return err
	}
	state := Initialized
	if err = t.timeStage(c, event.Initialized, (*Thread).runInitializers); err != nil {
		state = Erroneous
	}
	inits := &t.VM.inits
	inits.lock.Lock()
	defer inits.lock.Unlock()
	c.Initializer = 0
	c.Status.Store(uint32(state))
	close(inits.running[c].done)
	delete(inits.running, c)
	return err
}

// claimInitialization is steps 1 to 6. It reports whether t is to run the initialisers.
func (t *Thread) claimInitialization(c *Class) (bool, error) {
	inits := &t.VM.inits
	for {
		inits.lock.Lock()
		state, current := c.State(), inits.running[c]
		if state == Linked {
			if inits.running == nil {
				inits.running = map[*Class]initialization{}
			}
			inits.running[c] = initialization{t, make(chan struct{})}
			c.Initializer = t.LockID
			c.Status.Store(uint32(Initializing))
		}
		inits.lock.Unlock()
		switch {
		case state == Erroneous:
			return false, t.earlierInitFailure(c)
		case state != Initializing || current.by == t:
			return state == Linked, nil
		}
		if err := t.AwaitOrStop(current.done); err != nil {
			return false, err
		}
	}
}

// WasReentered reports whether the class's initialiser, or that of an earlier run, made heavy use of the class.
func (c *Class) WasReentered() bool {
	const heavyUse = 48
	return c.Flags&Reentered != 0 || c.reentries.Load() >= heavyUse
}

// noteReentry counts a use of a class that this thread is initialising, unless compiled code would not test for that.
func (t *Thread) noteReentry(c *Class) {
	if c.Initializer != t.LockID || t.Top == 0 {
		return
	}
	if frame := t.FrameAt(t.Top); frame.Flags&(CompiledRun|Spacer) == 0 {
		if user := t.VM.Method(frame.Method); user.Class != c || !user.IsStatic() {
			c.reentries.Add(1)
		}
	}
}

// runInitializers is the rest of step 6, and steps 7 to 11.
func (t *Thread) runInitializers(c *Class) error {
	err := t.storeConstants(c)
	if err == nil && !c.IsInterface() {
		if c.Super != nil {
			err = t.Initialize(c.Super)
		}
		if err == nil {
			err = t.initializeInterfaces(c)
		}
	}
	m := c.DeclaredMethod("<clinit>", "()V")
	if err == nil && m != nil {
		_, err = t.Call(m)
	}
	if err == nil {
		return nil
	}
	thrown := t.Hold(t.Catch(err))
	defer thrown.Release()
	t.recordInitFailure(c, thrown)
	if err = t.Throw(thrown.Ref()); t.Is(err, "java/lang/Error") {
		return err
	}
	return t.throwNew(t.Construct(exceptionInInitializerError, "(Ljava/lang/Throwable;)V", Object(t.Catch(err))))
}

// initializeInterfaces initialises the superinterfaces that have instance methods with bodies.
func (t *Thread) initializeInterfaces(c *Class) error {
	for _, super := range c.Interfaces {
		if err := t.initializeInterfaces(super); err != nil {
			return err
		}
		if super.IsInitialized() {
			continue
		}
		for m := range super.Methods() {
			if !m.Access.Has(classfile.AccAbstract|classfile.AccStatic) && m.Name != "<clinit>" {
				if err := t.Initialize(super); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

// storeConstants applies the ConstantValue attributes (JVMS 4.7.2).
func (t *Thread) storeConstants(c *Class) error {
	for _, f := range c.Fields() {
		if !f.IsStatic() {
			continue
		}
		if index := c.File.ConstantValue(f.Member); index != 0 {
			value, err := c.ResolveConstant(t, index)
			if err != nil {
				return err
			}
			t.VM.StoreValue(c.Mirror, f.Offset, f.Kind, value)
		}
	}
	return nil
}

// recordInitFailure keeps a description of what was thrown, as the cause of later failures.
// Keeping the throwable itself would keep all that it refers to.
func (t *Thread) recordInitFailure(c *Class, thrown Handle) {
	vm := t.VM
	if t.Object == 0 {
		return
	}
	text := "Exception " + t.ClassOf(thrown.Ref()).String()
	if message := vm.GetRef(thrown.Ref(), "detailMessage"); message != 0 {
		text += ": " + vm.GoString(message)
	}
	text += fmt.Sprintf(" [in thread \"%s\"]", vm.GoString(vm.GetRef(t.Object, "name")))
	summary := t.Catch(&Exception{Class: exceptionInInitializerError, Message: text})
	vm.SetRef(summary, "backtrace", vm.GetRef(thrown.Ref(), "backtrace"))
	*FieldOf[int32](vm, summary, "depth") = *FieldOf[int32](vm, thrown.Ref(), "depth")
	c.initError, _ = vm.NewCell(c.Arena, summary) // with no room, later failures go without a cause
}

func (t *Thread) earlierInitFailure(c *Class) error {
	failure := Errorf(NoClassDefFoundError, "Could not initialize class %s", c)
	if c.initError == 0 {
		return failure
	}
	return t.WithCause(failure, t.Throw(t.Get(c.initError)))
}
