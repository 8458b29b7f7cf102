package bind

import (
	"math"
	"strconv"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

const stringType = "Ljava/lang/String;"

// direction says which way a value goes. Go gives loosely, and gets something definite.
type direction bool

const (
	toJava direction = true
	toGo   direction = false
)

func primitiveType(kind classfile.Kind) string {
	return [...]string{
		classfile.Void: "bromo.Void", classfile.Boolean: "bool", classfile.Byte: "int8", classfile.Char: "uint16", classfile.Short: "int16",
		classfile.Int: "int32", classfile.Long: "int64", classfile.Float: "float32", classfile.Double: "float64",
	}[kind]
}

// goType returns the Go type for one in the descriptor of a member.
func (g *generator) goType(m *member, descriptor string, way direction) string {
	kind := classfile.KindOf(descriptor)
	switch {
	case kind != classfile.Reference:
		return primitiveType(kind)
	case descriptor == "[B":
		return "[]byte"
	case descriptor[0] == '[':
		return "[]" + g.goType(m, descriptor[1:], way)
	case descriptor == stringType && m.nullable:
		return "*string"
	case descriptor == stringType:
		return "string"
	}
	name := classfile.ClassNameOf(descriptor)
	if kind := vm.UnboxedKind(name); kind != classfile.Void {
		return "*" + primitiveType(kind)
	}
	switch wrapped := g.byName[name]; {
	case name == classfile.ObjectName, way == toJava && (wrapped == nil || name == "java/lang/CharSequence"):
		return "any"
	case wrapped == nil:
		return "*bromo.Object"
	case way == toJava && !wrapped.file.Access.Has(classfile.AccFinal):
		return wrapped.anyKind
	default:
		return wrapped.name
	}
}

// constant returns the literal of a field's value, or "" if it is no constant or Go's cannot hold it (JVMS 4.7.2).
func constant(m *member) string {
	pool, index := &m.holder.Pool, m.holder.ConstantValue(m.Member)
	if index == 0 || !m.Access.Has(classfile.AccFinal) {
		return ""
	}
	switch n := pool.Int(index); classfile.KindOf(m.Descriptor) {
	case classfile.Boolean:
		return strconv.FormatBool(n&1 != 0)
	case classfile.Byte:
		return strconv.Itoa(int(int8(n)))
	case classfile.Char:
		return strconv.Itoa(int(uint16(n)))
	case classfile.Short:
		return strconv.Itoa(int(int16(n)))
	case classfile.Int:
		return strconv.Itoa(int(n))
	case classfile.Long:
		return strconv.FormatInt(pool.Long(index), 10)
	case classfile.Float:
		return floatLiteral(float64(pool.Float(index)), 32)
	case classfile.Double:
		return floatLiteral(pool.Double(index), 64)
	}
	if text := classfile.ToGoString(pool.StringValue(index)); classfile.FromGoString(text) == pool.StringValue(index) {
		return strconv.Quote(text)
	}
	return "" // it has half of a surrogate pair
}

func floatLiteral(value float64, bits int) string {
	if math.IsNaN(value) || math.IsInf(value, 0) || value == 0 && math.Signbit(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, bits)
}
