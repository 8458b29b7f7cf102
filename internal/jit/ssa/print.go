package ssa

import (
	"fmt"
	"iter"
	"strconv"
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

// Describe returns the line that String prints for a value. It goes without fmt, since whole runs are listed with it.
func (f *Func) Describe(id ID) string {
	v := f.Value(id)
	text := make([]byte, 0, 256)
	if v.Type != Void {
		text = append(appendNumber(text, "v", int64(id)), " "+v.Type.String()+" = "...)
	}
	if text = append(text, v.Op.String()...); v.Kind != classfile.Void {
		text = append(text, "."+v.Kind.Name()...)
	}
	for i, arg := range f.Args(id) {
		if i == 1 && v.Op.IsConditional() {
			text = append(text, " "+v.Cond.String()...)
		}
		text = f.appendName(append(text, ' '), arg)
	}
	if v.Aux != 0 || v.Op == Param {
		text = append(appendNumber(text, " [", v.Aux), ']')
	}
	for s := v.State; s != 0; s = f.States[s].Caller {
		state := f.States[s]
		text = appendNumber(text, " {@", int64(state.At.BCI))
		for i, held := range f.In(state.Values) {
			text = append(appendNumber(text, " ", int64(f.SlotsOf(s)[i])), ':')
			text = f.appendName(text, held)
		}
		text = append(text, '}')
	}
	return string(text)
}

func appendNumber(text []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(text, prefix...), n, 10)
}

func (f *Func) appendName(text []byte, id ID) []byte {
	switch v := f.Value(id); {
	case id == None:
		return append(text, '_')
	case v.Op == Object:
		return fmt.Appendf(text, "cell(%#x)", v.Aux)
	case v.Op == Eliminated:
		return appendNumber(text, "object", v.Aux)
	case v.Op != Const:
		return appendNumber(text, "v", int64(id))
	case v.Type == Ref && v.Aux == 0:
		return append(text, "null"...)
	case v.Type.IsFloating():
		return fmt.Appendf(text, "%#g", floatValue(v.Type, v.Aux))
	default:
		return appendNumber(text, "", v.Aux)
	}
}
