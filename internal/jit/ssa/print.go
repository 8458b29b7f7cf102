package ssa

import (
	"fmt"
	"iter"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// String lists the blocks in Order, a value to a line.
func (f *Func) String() string {
	var text strings.Builder
	for _, line := range f.Lines() {
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Lines yields the lines of String, each with its value. The heading of a block has None.
func (f *Func) Lines() iter.Seq2[ID, string] {
	return func(yield func(ID, string) bool) {
		for _, id := range f.Order {
			b := f.Block(id)
			of, line := None, fmt.Sprintf("b%d:%s", id, blockList(" <-", b.Preds))
			if f.IsLoopHeader(id) {
				line += " loop"
			}
			if b.Cold {
				line += " cold"
			}
			for _, v := range b.Values {
				if !yield(of, line) {
					return
				}
				of, line = v, "  "+f.Describe(v)
			}
			if !yield(of, line+blockList(" ->", b.Succs)) {
				return
			}
		}
	}
}

func blockList(arrow string, blocks []BlockID) string {
	if len(blocks) == 0 {
		return ""
	}
	var text strings.Builder
	for _, b := range blocks {
		fmt.Fprintf(&text, " b%d", b)
	}
	return arrow + text.String()
}

// Describe returns the line that String prints for a value.
func (f *Func) Describe(id ID) string {
	v := f.Value(id)
	var text strings.Builder
	if v.Type != Void {
		fmt.Fprintf(&text, "v%d %s = ", id, v.Type)
	}
	text.WriteString(v.Op.String())
	if v.Kind != classfile.Void {
		text.WriteString("." + v.Kind.Name())
	}
	for i, arg := range f.Args(id) {
		if i == 1 && v.Op.IsConditional() {
			text.WriteString(" " + v.Cond.String())
		}
		text.WriteString(" " + f.name(arg))
	}
	if v.Aux != 0 || v.Op == Param {
		fmt.Fprintf(&text, " [%d]", v.Aux)
	}
	for s := v.State; s != 0; s = f.States[s].Caller {
		state := f.States[s]
		fmt.Fprintf(&text, " {@%d", state.At.BCI)
		for i, held := range f.In(state.Values) {
			fmt.Fprintf(&text, " %d:%s", f.Slots[int(state.Values.Start)+i], f.name(held))
		}
		text.WriteString("}")
	}
	return text.String()
}

func (f *Func) name(id ID) string {
	switch v := f.Value(id); {
	case id == None:
		return "_"
	case v.Op == Object:
		return fmt.Sprintf("cell(%#x)", v.Aux)
	case v.Op == Eliminated:
		return fmt.Sprintf("object%d", v.Aux)
	case v.Op != Const:
		return fmt.Sprintf("v%d", id)
	case v.Type == Ref && v.Aux == 0:
		return "null"
	case v.Type.IsFloating():
		return fmt.Sprintf("%#g", floatValue(v.Type, v.Aux))
	default:
		return fmt.Sprint(v.Aux)
	}
}
