package classfile

import "iter"

// MaxCodeLength is the most bytecode that a method in a class file can hold (JVMS 4.7.3).
const MaxCodeLength = 65535

// Code is a method's Code attribute (JVMS 4.7.3).
type Code struct {
	MaxStack, MaxLocals int
	Bytecode            []byte
	Handlers            []Handler // in the order in which they are tried
	Attributes          Attributes
}

// Handler is one entry of an exception table.
type Handler struct {
	Start, End uint16 // the bytecode covered; End is exclusive
	Handler    uint16
	CatchType  uint16 // a Class entry, or 0 to catch everything
}

// Covers reports whether the handler protects the instruction at bci.
func (h Handler) Covers(bci int) bool { return int(h.Start) <= bci && bci < int(h.End) }

// Code decodes a method's Code attribute. It returns nil for an abstract or native method.
func (f *File) Code(method *Member) *Code {
	r := f.open(method.Attributes, AttrCode)
	if r.remaining() == 0 {
		return nil
	}
	code := &Code{MaxStack: int(r.u2()), MaxLocals: int(r.u2()), Bytecode: r.bytes(int(r.u4()))}
	code.Handlers = readTable(&r, 8, r.handler)
	code.Attributes = r.attributes()
	if r.truncated {
		return nil
	}
	return code
}

func (r *reader) handler() Handler {
	return Handler{Start: r.u2(), End: r.u2(), Handler: r.u2(), CatchType: r.u2()}
}

// LineNumbers yields the starting bci and the line of each LineNumberTable entry, in file order.
func (f *File) LineNumbers(code *Code) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for name, body := range f.AllAttributes(code.Attributes) {
			if name != AttrLineNumberTable {
				continue
			}
			r := reader{data: body}
			for range r.count(4) {
				if !yield(int(r.u2()), int(r.u2())) {
					return
				}
			}
		}
	}
}

// LineNumber returns the source line of the instruction at bci, or -1. Like HotSpot, it takes the first entry that
// starts exactly there, or else the last of the entries that start nearest before it.
func (f *File) LineNumber(code *Code, bci int) int {
	if code == nil || bci >= len(code.Bytecode) {
		return -1
	}
	bestStart, bestLine := 0, -1
	for start, line := range f.LineNumbers(code) {
		if start == bci {
			return line
		}
		if start < bci && start >= bestStart {
			bestStart, bestLine = start, line
		}
	}
	return bestLine
}

// LocalVariable is one entry of a LocalVariableTable (JVMS 4.7.13).
type LocalVariable struct {
	Start, End       int // where the variable has a value; End is exclusive
	Name, Descriptor string
	Slot             int
}

// LocalVariables yields the entries of all the code's LocalVariableTable attributes.
func (f *File) LocalVariables(code *Code) iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for name, body := range f.AllAttributes(code.Attributes) {
			if name != AttrLocalVariableTable {
				continue
			}
			r := reader{data: body}
			for range r.count(10) {
				start := int(r.u2())
				v := LocalVariable{Start: start, End: start + int(r.u2())}
				v.Name, v.Descriptor, v.Slot = f.Pool.Utf8(r.u2()), f.Pool.Utf8(r.u2()), int(r.u2())
				if !yield(v) {
					return
				}
			}
		}
	}
}

// LocalVariableName returns the source name of the variable in this slot at bci, or "".
func (f *File) LocalVariableName(code *Code, slot, bci int) string {
	for v := range f.LocalVariables(code) {
		if v.Slot == slot && v.Start <= bci && bci < v.End {
			return v.Name
		}
	}
	return ""
}
