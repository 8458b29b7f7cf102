package build

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// mayEscape lets escape analysis allocate values just before the current instruction hands them on.
func (b *Builder) mayEscape(values ...ssa.ID) {
	mayBeNew := func(x ssa.ID) bool {
		v := b.Value(b.Original(x))
		return v.Type == ssa.Ref && v.Op > ssa.Param && v.Op != ssa.Call
	}
	if b.level == Optimized && b.allocates && slices.ContainsFunc(values, mayBeNew) {
		b.Emit(ssa.Value{Op: ssa.Checkpoint, State: b.stateBefore()})
	}
}

// mayMerge does the same for the end of a path that is to join others at bci.
func (b *Builder) mayMerge(e edge, bci int) {
	mayBeNew := func(x ssa.ID) bool {
		v := b.Value(b.Original(x))
		return v.Op.Allocates() || v.Op == ssa.Phi && v.Type == ssa.Ref
	}
	if b.level == Optimized && b.allocates && (slices.ContainsFunc(e.locals, mayBeNew) || slices.ContainsFunc(e.stack, mayBeNew)) {
		locals := b.locals
		b.locals = e.locals
		b.Append(e.from, ssa.Value{Op: ssa.Checkpoint, State: b.state(bci, e.stack)})
		b.locals = locals
	}
}

// allocationFlags anchors an allocation that is within a catch of OutOfMemoryError, of its own method or a caller.
func (s *scope) allocationFlags() ssa.Flags {
	for ; s != nil; s = s.caller {
		for _, h := range s.flow.Code.Handlers {
			if h.Covers(s.in.BCI) && s.method.Class.File.Pool.ClassName(h.CatchType) == vm.OutOfMemoryError {
				return ssa.Anchored
			}
		}
	}
	return 0
}

// box builds the valueOf of a class that shares the boxes of small values, or returns None.
func (b *Builder) box(m *vm.Method, args []ssa.ID) ssa.ID {
	if b.level != Optimized || m.Name != "valueOf" || len(args) != 1 || !m.Class.IsInitialized() {
		return ssa.None
	}
	kind := m.Signature().Params[0]
	var holder string
	switch class := m.Class.Name; {
	case kind == cf.Int && class == "java/lang/Integer":
		holder = "Ljava/lang/Integer$IntegerCache;"
	case kind == cf.Long && class == "java/lang/Long":
		holder = "Ljava/lang/Long$LongCache;"
	case kind == cf.Char && class == "java/lang/Character":
		holder = "Ljava/lang/Character$CharacterCache;"
	default:
		return ssa.None
	}
	class, err := b.vm.LoadType(nil, m.Class.Loader, holder)
	if err != nil || !class.IsInitialized() {
		return ssa.None
	}
	field := class.LookupField("cache", "[L"+m.Class.Name+";")
	cache := b.vm.Load(class.Mirror, field.Offset)
	v := ssa.Value{Op: ssa.Box, Type: ssa.Ref, Kind: kind, Aux: int64(m.Class.Size), State: b.stateBefore()}
	cached := b.Constant(ssa.TypeFor(kind), int64(b.vm.Length(cache)))
	b.allocates = true
	return b.fresh(b.Emit(v, b.classID(m.Class), args[0], b.objectConstant(cache, heap.Cell(field.StaticAddr())), cached), m.Class)
}
