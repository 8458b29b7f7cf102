package vm

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classfile/flow"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Field is Go's view of a field.
type Field struct {
	*classfile.Member
	Class *Class
	// Offset is from the start of an instance, or, for a static field, of the class's mirror.
	Offset uintptr
	Index  int
	Kind   classfile.Kind
}

// IsStatic reports whether the field belongs to its class rather than to instances.
func (f *Field) IsStatic() bool { return f.Access.Has(classfile.AccStatic) }

// StaticAddr returns where a static field is.
func (f *Field) StaticAddr() heap.Addr {
	return heap.Addr(f.Class.Mirror)<<heap.RefShift + heap.Addr(f.Offset)
}

// IsTrustedFinal reports whether not even reflection may write the field.
func (f *Field) IsTrustedFinal() bool {
	return f.Access.Has(classfile.AccFinal) && (f.IsStatic() || f.Class.IsHidden() || f.Class.IsRecord())
}

// Hints returns the field's annotations that steer the VM.
func (f *Field) Hints() Hints { return f.Class.hintsIn(f.Attributes) }

// Method is Go's view of a method.
type Method struct {
	*MethodRecord
	*classfile.Member
	ID    MethodID
	Class *Class
	// InterpreterState and CompilerState belong to those engines.
	InterpreterState, CompilerState atomic.Value

	signature atomic.Pointer[Signature]
	body      atomic.Pointer[Body]
	hints     atomic.Uint32
	// substituted says that the method is run as if it were native, although it has bytecode.
	substituted bool
}

// Method returns the view of a method.
func (vm *VM) Method(id MethodID) *Method {
	recent := &vm.recentMethods[id/8%recentViews]
	m := recent.Load()
	if m != nil && m.ID == id {
		return m
	}
	if record := heap.At[MethodRecord](vm.Space, heap.Addr(id)); record.Linker != NoLinker {
		m = vm.linkerView(id)
	} else {
		m = vm.Class(record.HolderID).MethodAt(int(record.index))
	}
	recent.Store(m)
	return m
}

// Index returns the method's position in its class file.
func (m *Method) Index() int { return int(m.index) }

// IsStatic reports whether the method has no receiver.
func (m *Method) IsStatic() bool { return m.Access.Has(classfile.AccStatic) }

// IsConstructor reports whether the method is an instance initialiser.
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// HasBytecode reports whether the method is neither native, abstract nor replaced by Go code.
func (m *Method) HasBytecode() bool {
	return !m.Access.Has(classfile.AccNative|classfile.AccAbstract) && !m.substituted
}

// IsFinal reports whether no class can override the method, so that calls need no dispatch.
func (m *Method) IsFinal() bool {
	return m.Access.Has(classfile.AccFinal|classfile.AccPrivate|classfile.AccStatic) ||
		m.Class.Access.Has(classfile.AccFinal) || m.IsConstructor()
}

// IsHidden reports whether stack traces leave the method out.
func (m *Method) IsHidden() bool { return m.Class.IsHidden() || m.Hints()&Hidden != 0 }

// String spells the method as linkage errors do: "int java.lang.String.indexOf(int, int)".
func (m *Method) String() string { return spellMethod(m.Class, m.Name, m.Descriptor) }

func spellMethod(c *Class, name, descriptor string) string {
	return spellSignature(c.BinaryName()+"."+name, descriptor)
}

func spellSignature(name, descriptor string) string {
	return classfile.ToGoString(classfile.SourceName(classfile.ReturnType(descriptor)) + " " + name + "(" + classfile.SourceParameters(descriptor) + ")")
}

// Signature gives the kinds that a method takes and returns.
type Signature struct {
	// Params starts with the receiver, if there is one.
	Params []classfile.Kind
	Result classfile.Kind
}

// References yields the index of each parameter that is a reference.
func (s *Signature) References() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, kind := range s.Params {
			if kind == classfile.Reference && !yield(i) {
				return
			}
		}
	}
}

// Signature returns the kinds that the method takes and returns.
func (m *Method) Signature() *Signature {
	if s := m.signature.Load(); s != nil {
		return s
	}
	return m.readSignature()
}

func (m *Method) readSignature() *Signature {
	s := &Signature{Params: make([]classfile.Kind, 0, m.ArgCount), Result: classfile.KindOf(classfile.ReturnType(m.Descriptor))}
	if !m.IsStatic() {
		s.Params = append(s.Params, classfile.Reference)
	}
	for param := range classfile.Parameters(m.Descriptor) {
		s.Params = append(s.Params, classfile.KindOf(param))
	}
	m.signature.Store(s)
	return s
}

// Body is a method's bytecode as the engines run it: without subroutines.
type Body struct {
	*classfile.Code
	// Origins maps positions in this code to those in the class file.
	Origins flow.Origins
	// Err says why the code cannot be run, if its subroutines could not be inlined.
	Err error
	// UnpairedMonitors says that the code may break the rules of structured locking, so they must be checked as it runs.
	UnpairedMonitors bool

	file     *classfile.File
	flowOnce sync.Once
	flow     *flow.Analysis
}

// largeFrame is the number of slots above which a frame is cut down to those in use. The engines number them in 16 bits.
const largeFrame = 1 << 14

// Body returns the code of a method that HasBytecode, in a class that is linked.
func (m *Method) Body() *Body {
	if b := m.body.Load(); b != nil {
		return b
	}
	b := &Body{file: m.Class.File}
	b.Code, b.Origins, b.Err = flow.InlineSubroutines(b.file, b.file.Code(m.Member))
	if b.Err == nil && m.Class.Flags&InImage == 0 {
		if b.MaxLocals+b.MaxStack > largeFrame {
			b.Code = flow.Shrink(b.file, b.Code)
		}
		b.UnpairedMonitors = !flow.PairsMonitors(b.file, b.Code)
	}
	m.body.CompareAndSwap(nil, b)
	return m.body.Load()
}

// Flow returns the blocks of the code, and what its frame holds where.
func (b *Body) Flow() *flow.Analysis {
	b.flowOnce.Do(func() { b.flow = flow.Analyze(b.file, b.Code) })
	return b.flow
}

// LineNumber returns the source line of the frame's position: -1 if unknown, -2 in a native method.
func (f Frame) LineNumber() int {
	if !f.Method.HasBytecode() && !f.Method.substituted {
		return -2
	}
	body := f.Method.Body()
	return body.file.LineNumber(body.Code, body.Origins.Of(max(f.BCI, 0))) // a substitute stays at the first line
}
