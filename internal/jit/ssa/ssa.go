// Package ssa is the compiler's intermediate form: a control-flow graph of values in static single assignment.
//
// Values, blocks and frame states are indices into arenas that a [Func] reuses from one compilation to the next, so
// a pointer from [Func.Value] or [Func.Block] is good only until the next one is added.
//
// Invariants, which [Func.Check] tests:
//   - A block lists its phis first and ends with one terminator. A phi has an argument for each predecessor.
//   - No edge leads from a block with several successors to one with several predecessors.
//   - Constants belong to no block. Every other value dominates its uses, frame states included.
//   - Conditions are not values: a branch, guard or select holds its own comparison.
package ssa

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
)

// ID names a value. Zero is None.
type ID int32

// None stands for an absent operand.
const None ID = 0

// BlockID names a block. Zero is no block.
type BlockID int32

// Entry is the block in which every function starts.
const Entry BlockID = 1

// StateID names a frame state. Zero is no state.
type StateID int32

// Span is a stretch of [Func.Operands].
type Span struct{ Start, Len int32 }

// Value is one operation and its result. The comment on each [Op] says which fields it uses.
type Value struct {
	Aux    int64
	Args   Span
	Block  BlockID
	State  StateID
	At     code.Position
	Op     Op
	Type   Type
	Cond   Cond
	Flags  Flags
	Kind   classfile.Kind // the width and signedness of a memory access or narrowing
	Reason code.Reason    // why a Guard that fails does so
	Shift  uint8          // log2 of the scale of an index
}

// Block is a sequence of values that is entered only at the top.
type Block struct {
	Values       []ID
	Preds, Succs []BlockID
	// Cold marks a block that is expected to run rarely.
	Cold bool
	// Weight says how often the branch or switch before the block chooses it, relative to its siblings. They count
	// as equally likely if all are zero.
	Weight float32
	// Frequency is how often the block runs for each entry to the function. Func.EstimateFrequencies sets it.
	Frequency float32

	// The rest is set by Func.Analyze.
	Index     int32 // in Func.Order, or -1 if unreachable
	Dominator BlockID
	Loop      LoopID // the innermost loop that holds the block
	treeDepth int32
}

// Case is one arm of a switch.
type Case struct {
	Key  int32
	Succ int32 // an index into Block.Succs
}

// Func is one method, with all that was inlined into it.
type Func struct {
	Values []Value
	Blocks []Block
	States []State
	Scopes []code.Scope
	// Operands holds the arguments of values and the contents of states.
	Operands []ID
	// Slots runs parallel to Operands, and gives the frame slot of each operand of a state.
	Slots []code.Slot
	// Switches holds the cases of each switch, in ascending order of key.
	Switches [][]Case

	// Order lists the reachable blocks so that dominators come first and each loop is contiguous.
	Order []BlockID
	Loops []Loop

	constants map[constant]ID
	work      []BlockID
}

type constant struct {
	bits int64
	op   Op
	typ  Type
}

// Reset empties the function, keeping its memory, and creates the entry block.
func (f *Func) Reset() {
	f.Values = append(f.Values[:0], Value{})
	f.States = append(f.States[:0], State{})
	f.Blocks, f.Scopes, f.Switches = f.Blocks[:0], f.Scopes[:0], f.Switches[:0]
	f.Operands, f.Slots, f.Order = f.Operands[:0], f.Slots[:0], f.Order[:0]
	if f.constants == nil {
		f.constants = map[constant]ID{}
	}
	clear(f.constants)
	f.NewBlock()
	f.NewBlock()
}

// Value returns the value named id.
func (f *Func) Value(id ID) *Value { return &f.Values[id] }

// Block returns the block named id.
func (f *Func) Block(id BlockID) *Block { return &f.Blocks[id] }

// In returns the operands in a span.
func (f *Func) In(s Span) []ID { return f.Operands[s.Start : s.Start+s.Len] }

// Args returns the arguments of a value.
func (f *Func) Args(id ID) []ID { return f.In(f.Values[id].Args) }

// Arg returns argument i of a value.
func (f *Func) Arg(id ID, i int) ID { return f.Operands[int(f.Values[id].Args.Start)+i] }

// TypeOf returns the type of a value.
func (f *Func) TypeOf(id ID) Type { return f.Values[id].Type }

// IsConstant reports whether a value is the same throughout, and so needs no register. None counts as one.
func (f *Func) IsConstant(id ID) bool { return f.Values[id].Op <= Object }

// ConstantBits returns the bits of a Const. Those of an int are sign-extended.
func (f *Func) ConstantBits(id ID) (bits int64, ok bool) {
	v := &f.Values[id]
	return v.Aux, v.Op == Const
}

// Terminator returns the last value of a block.
func (f *Func) Terminator(b BlockID) ID {
	values := f.Blocks[b].Values
	return values[len(values)-1]
}

// Phis returns the phis of a block.
func (f *Func) Phis(b BlockID) []ID {
	values := f.Blocks[b].Values
	n := 0
	for n < len(values) && f.Values[values[n]].Op == Phi {
		n++
	}
	return values[:n]
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() BlockID {
	n := len(f.Blocks)
	f.Blocks = slices.Grow(f.Blocks, 1)[:n+1]
	b := &f.Blocks[n]
	*b = Block{Values: b.Values[:0], Preds: b.Preds[:0], Succs: b.Succs[:0]}
	return BlockID(n)
}

// NewValue adds a value without listing it in its block.
func (f *Func) NewValue(v Value, args ...ID) ID {
	v.Args = f.NewSpan(args...)
	f.Values = append(f.Values, v)
	return ID(len(f.Values) - 1)
}

// Append adds a value at the end of a block.
func (f *Func) Append(b BlockID, v Value, args ...ID) ID {
	v.Block = b
	id := f.NewValue(v, args...)
	f.Blocks[b].Values = append(f.Blocks[b].Values, id)
	return id
}

// InsertPhi adds a phi at the start of a block.
func (f *Func) InsertPhi(b BlockID, t Type, args ...ID) ID {
	phi := f.NewValue(Value{Op: Phi, Type: t, Block: b}, args...)
	f.Blocks[b].Values = slices.Insert(f.Blocks[b].Values, 0, phi)
	return phi
}

// NewSpan stores a list of operands.
func (f *Func) NewSpan(operands ...ID) Span {
	s := Span{int32(len(f.Operands)), int32(len(operands))}
	for _, id := range operands {
		f.Operands = append(f.Operands, id)
		f.Slots = append(f.Slots, 0)
	}
	return s
}

// AddArg appends an argument to a value.
func (f *Func) AddArg(id, arg ID) {
	args := &f.Values[id].Args
	if int(args.Start+args.Len) != len(f.Operands) {
		*args = f.NewSpan(f.In(*args)...)
	}
	f.NewSpan(arg)
	args.Len++
}

// Constant returns the Const with these bits.
func (f *Func) Constant(t Type, bits int64) ID {
	if !t.IsWide() {
		bits = int64(int32(bits))
	}
	return f.intern(constant{bits, Const, t})
}

// ObjectConstant returns the constant for the object that the graph's builder numbers n.
func (f *Func) ObjectConstant(n int) ID { return f.intern(constant{int64(n), Object, Ref}) }

// EliminatedObject returns the constant by which states refer to an allocation that has been removed.
func (f *Func) EliminatedObject(allocation ID) ID {
	return f.intern(constant{int64(allocation), Eliminated, Ref})
}

func (f *Func) intern(c constant) ID {
	id, ok := f.constants[c]
	if !ok {
		id = f.NewValue(Value{Op: c.op, Type: c.typ, Aux: c.bits})
		f.constants[c] = id
	}
	return id
}

// Alias turns a value into another name for original.
func (f *Func) Alias(id, original ID) {
	v := &f.Values[id]
	if v.Args.Len == 0 {
		v.Args = f.NewSpan(original)
	}
	v.Op, v.State, v.Args.Len = Copy, 0, 1
	f.Operands[v.Args.Start] = original
}

// Original looks through copies.
func (f *Func) Original(id ID) ID {
	for f.Values[id].Op == Copy {
		id = f.Arg(id, 0)
	}
	return id
}

// Uses calls use for each argument of a value, and each value in its state.
func (f *Func) Uses(id ID, use func(ID)) {
	for _, arg := range f.Args(id) {
		use(arg)
	}
	for s := f.Values[id].State; s != 0; s = f.States[s].Caller {
		for _, held := range f.In(f.States[s].Values) {
			use(held)
		}
	}
}

// AddEdge makes to the next successor of from. The caller extends any phis.
func (f *Func) AddEdge(from, to BlockID) {
	f.Blocks[from].Succs = append(f.Blocks[from].Succs, to)
	f.Blocks[to].Preds = append(f.Blocks[to].Preds, from)
}

// RemovePred forgets predecessor i of a block, and what its phis took from there.
func (f *Func) RemovePred(b BlockID, i int) {
	block := &f.Blocks[b]
	block.Preds = slices.Delete(block.Preds, i, i+1)
	for _, id := range block.Values {
		if f.Values[id].Op == Phi {
			args := f.Args(id)
			copy(args[i:], args[i+1:])
			f.Values[id].Args.Len--
		}
	}
}

// KeepOnlySucc turns the terminator of a block into a jump to successor i.
func (f *Func) KeepOnlySucc(b BlockID, i int) {
	block := &f.Blocks[b]
	kept := block.Succs[i]
	for _, succ := range block.Succs {
		if succ != kept {
			f.RemovePred(succ, slices.Index(f.Blocks[succ].Preds, b))
		}
	}
	block.Succs = append(block.Succs[:0], kept)
	last := f.Value(f.Terminator(b))
	*last = Value{Op: Jump, Block: b, At: last.At}
}

// Refill returns a slice of n zero elements, in the memory of s if that is large enough.
func Refill[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/2)
	}
	s = s[:n]
	clear(s)
	return s
}
