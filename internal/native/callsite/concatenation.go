package callsite

import (
	"math"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	concatHelper = "java/lang/StringConcatHelper"
	stringClass  = "java/lang/String"
	// maxOperandSlots is StringConcatFactory's limit.
	maxOperandSlots = 200
	// joinStack is the most operands that join needs, and joinLocals its locals besides one for each of its values.
	joinStack, joinLocals = 7, 3
)

func (s *site) planConcatenation() (*vm.Adapter, error) {
	recipe, err := s.takeString()
	pieces := strings.Split(recipe, "\x01")
	for i := 0; err == nil && i < len(pieces); i++ {
		pieces[i], err = s.withConstants(pieces[i])
	}
	if err != nil || len(pieces) != len(s.typ.params)+1 || s.typ.result != s.t.VM.Known.String || classfile.ParameterSlots(s.descriptor) > maxOperandSlots {
		return nil, errUnusual
	}
	return s.adapter("$$StringConcat", func(class *classfile.Builder, _ string) {
		m := s.entry(class, joinStack, joinLocals+2*len(s.typ.params))
		slot := 0
		m.join(pieces, classfile.ParameterSlots(s.descriptor), func(i int) *vm.Class {
			slot = m.load(s.typ.params[i].Primitive, slot)
			return s.typ.params[i]
		})
	}), nil
}

// withConstants fills in the places in a recipe's text that stand for further arguments.
func (s *site) withConstants(piece string) (string, error) {
	parts := strings.Split(piece, "\x02")
	for i := 1; i < len(parts); i++ {
		constant, err := s.takeString()
		if err != nil {
			return "", err
		}
		parts[i] = constant + parts[i]
	}
	if piece = strings.Join(parts, ""); len(piece) > math.MaxUint16 {
		return "", errUnusual
	}
	return piece, nil
}

// operand is a value of a concatenation that is ready to be copied: a string, or a primitive whose digits can be counted.
type operand struct {
	kind classfile.Kind
	slot int
}

func (o operand) descriptor() string {
	if o.kind == classfile.Reference {
		return text
	}
	return o.kind.Descriptor()
}

// join returns a string of the pieces, with a value between each two. It sizes the result exactly, and fills it from the
// end. push puts value i on the stack and gives its type. The locals from free on are join's own.
func (m method) join(pieces []string, free int, push func(i int) *vm.Class) {
	length, coder, buffer := free, free+1, free+2
	operands := make([]operand, len(pieces)-1)
	for i := range operands {
		operands[i] = operand{m.prepare(push(i)), free + joinLocals + 2*i}
		m.store(operands[i].kind, operands[i].slot)
	}

	suffix := pieces[len(operands)]
	units, wide := 0, int16(0)
	for _, piece := range pieces {
		decoded := classfile.ToUTF16(piece)
		if units += len(decoded); slices.ContainsFunc(decoded, func(unit uint16) bool { return unit > math.MaxUint8 }) {
			wide = 1
		}
	}
	m.Push(wide)
	for _, o := range operands {
		switch o.kind {
		case classfile.Reference:
			m.load(o.kind, o.slot)
			m.Invoke(classfile.Invokevirtual, stringClass, "coder", "()B")
			m.Op(classfile.Ior)
		case classfile.Char:
			m.load(o.kind, o.slot)
			m.callStatic(concatHelper, "stringCoder", "(C)B")
			m.Op(classfile.Ior)
		}
	}
	m.store(classfile.Int, coder)
	m.LdcInt(int32(units - len(classfile.ToUTF16(suffix))))
	for _, o := range operands {
		m.load(o.kind, o.slot)
		m.callStatic(concatHelper, "stringSize", "(I"+o.descriptor()+")I")
	}
	m.store(classfile.Int, length)

	m.LdcString(suffix)
	m.load(classfile.Int, length)
	m.load(classfile.Int, coder)
	m.callStatic(concatHelper, "newArrayWithSuffix", "("+text+"IB)[B")
	m.store(classfile.Reference, buffer)
	m.load(classfile.Int, length)
	for i, o := range slices.Backward(operands) {
		m.load(classfile.Int, coder)
		m.load(classfile.Reference, buffer)
		m.load(o.kind, o.slot)
		m.LdcString(pieces[i])
		m.callStatic(concatHelper, "prepend", "(IB[B"+o.descriptor()+text+")I")
	}
	m.Op(classfile.Pop)
	m.Type(classfile.New, stringClass)
	m.Op(classfile.Dup)
	m.load(classfile.Reference, buffer)
	m.load(classfile.Int, coder)
	m.Invoke(classfile.Invokespecial, stringClass, "<init>", "([BB)V")
	m.Op(classfile.Areturn)
}

// prepare turns the top operand into one that join can copy, and returns its kind then.
func (m method) prepare(c *vm.Class) classfile.Kind {
	switch kind := c.Primitive; {
	case kind == classfile.Byte || kind == classfile.Short:
		return classfile.Int
	case c == c.VM.Known.String:
		present := m.NewLabel()
		m.Op(classfile.Dup)
		m.Branch(classfile.Ifnonnull, present)
		m.Op(classfile.Pop)
		m.LdcString("null")
		m.Bind(present)
	case kind >= classfile.Float:
		m.callStatic(concatHelper, "stringOf", "("+kind.Descriptor()+")"+text)
	default:
		return kind
	}
	return classfile.Reference
}
