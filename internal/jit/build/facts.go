package build

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// fact is what the builder knows of a reference.
type fact struct {
	// class is that of the object or a superclass. It is looked up when wanted from a descriptor, as declarer sees it.
	class      *vm.Class
	descriptor string
	declarer   *vm.Class

	exact, nonNull bool
	// locked says that an inlined method has synchronized on it.
	locked bool
	// stable counts the levels of a constant array whose elements never change once they are set.
	stable uint8
	// checkedIn is a block in the rest of which the reference is not null.
	checkedIn ssa.BlockID
}

// fact returns the facts of a value. The pointer is good until the next call.
func (b *Builder) fact(x ssa.ID) *fact {
	for int(x) >= len(b.facts) {
		b.facts = append(b.facts, fact{})
	}
	return &b.facts[x]
}

// declare notes the type that a field or method declares for x.
func (b *Builder) declare(x ssa.ID, descriptor string, declarer *vm.Class) ssa.ID {
	if b.TypeOf(x) == ssa.Ref && descriptor != "Ljava/lang/Object;" {
		*b.fact(x) = fact{descriptor: descriptor, declarer: declarer}
	}
	return x
}

func (b *Builder) declareParameters(args []ssa.ID) {
	i := 0
	if !b.method.IsStatic() {
		i++
	}
	for descriptor := range classfile.Parameters(b.method.Descriptor) {
		b.declare(args[i], descriptor, b.method.Class)
		i++
	}
}

// knownClass returns a class that x is an instance of unless it is null, or nil, and whether it can be a subclass.
func (b *Builder) knownClass(x ssa.ID) (class *vm.Class, exact bool) {
	f := b.fact(x)
	if f.descriptor != "" {
		// The verifier lets anything pass for an interface.
		if c, err := b.vm.LoadType(nil, f.declarer.Loader, f.descriptor); err == nil && !c.Innermost().IsInterface() && b.mayPresume(f.declarer, c) {
			f.class = c
		}
		f.descriptor = ""
	}
	return f.class, f.exact || f.class != nil && isLeaf(f.class)
}

// isLeaf reports whether a class can have no subtype but itself.
func isLeaf(c *vm.Class) bool { return c.Innermost().Access.Has(classfile.AccFinal) }

// decide is Func.Decide with the builder's facts.
func (b *Builder) decide(t ssa.Test) (outcome, known bool) {
	if t.Cond <= ssa.Ne && t.Y == b.Null() && b.isNonNull(t.X) {
		return t.Cond == ssa.Ne, true
	}
	return b.Decide(t)
}

func (b *Builder) isNonNull(x ssa.ID) bool {
	f := b.fact(x)
	return f.nonNull || f.checkedIn == b.Current
}

// typeTest returns a test of x against a class; cond is Is or Fits. What the facts settle becomes a simpler test.
func (b *Builder) typeTest(x ssa.ID, cond ssa.Cond, wanted *vm.Class) ssa.Test {
	class, exact := b.knownClass(x)
	switch fits := wanted == b.vm.Known.Object || class != nil && class.IsSubtypeOf(wanted); {
	case fits && cond == ssa.Is:
		return ssa.If(x, ssa.Ne, b.Null())
	case fits:
		return ssa.If(x, ssa.Eq, x)
	case exact && cond == ssa.Is:
		return ssa.If(x, ssa.Ne, x)
	}
	test := b.dynamicTypeTest(x, cond, b.classID(wanted))
	switch {
	case isLeaf(wanted):
		test.Method = ssa.TestExactly
	case wanted.DisplayIndex < vm.DisplaySize:
		test.Method = int32(unsafe.Offsetof(vm.ClassRecord{}.Display)) + 4*int32(wanted.DisplayIndex)
	}
	return test
}

// dynamicTypeTest returns a test of x against a class id that need not be constant.
func (b *Builder) dynamicTypeTest(x ssa.ID, cond ssa.Cond, class ssa.ID) ssa.Test {
	test := ssa.If(x, cond, class)
	if b.isNonNull(x) {
		test.Flags = ssa.NonNull
	}
	return test
}

// narrowed returns x under a name that is known to be of a class.
func (b *Builder) narrowed(x ssa.ID, class *vm.Class, exact bool) ssa.ID {
	known, isExact := b.knownClass(x)
	if b.IsConstant(x) || isExact || known != nil && !exact && known.IsSubtypeOf(class) {
		return x
	}
	nonNull := b.isNonNull(x)
	name := b.Emit(ssa.Value{Op: ssa.Copy, Type: ssa.Ref}, x)
	*b.fact(name) = fact{class: class, exact: exact, nonNull: nonNull}
	return name
}

// fresh notes that x is a new object of a class.
func (b *Builder) fresh(x ssa.ID, class *vm.Class) ssa.ID {
	*b.fact(x) = fact{class: class, exact: class != nil, nonNull: true}
	return x
}
