package bromo

import (
	"fmt"
	"math"
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Argument is a value for [Invoke]. The zero Argument is null.
type Argument struct {
	primitive
	value any // if the kind is Void
}

// Arg makes an Argument of any value that converts to Java.
func Arg[T any](value T) Argument {
	if n, ok := any(value).(int32); ok { // which a comparison finds sooner than a switch
		return Argument{primitive: primitive{bits: vm.Value(n), kind: classfile.Int}}
	}
	if p := usualPrimitive(value); p.kind != classfile.Void {
		return Argument{primitive: p}
	}
	return Argument{value: value}
}

// primitive is a number or a bool, of the Java type that it has by nature.
type primitive struct {
	bits vm.Value // all 64 of them, for an integer
	kind classfile.Kind
	// unsigned marks a Go byte, which keeps its bits as a Java byte, and its value as anything else.
	unsigned bool
}

// usualPrimitive spares the usual types reflection. For others the kind is Void.
func usualPrimitive(value any) primitive {
	switch v := value.(type) {
	case int:
		return literal(int64(v))
	case int64:
		return primitive{bits: vm.Value(v), kind: classfile.Long}
	case float64:
		return primitive{bits: vm.Double(v), kind: classfile.Double}
	case bool:
		return primitive{bits: vm.Bool(v), kind: classfile.Boolean}
	case float32:
		return primitive{bits: vm.Float(v), kind: classfile.Float}
	case int16:
		return primitive{bits: vm.Value(v), kind: classfile.Short}
	case uint16:
		return primitive{bits: vm.Value(v), kind: classfile.Char}
	case int8:
		return primitive{bits: vm.Value(v), kind: classfile.Byte}
	case uint8:
		return primitive{bits: vm.Value(int8(v)), kind: classfile.Byte, unsigned: true}
	}
	return primitive{}
}

// literal gives an integer of no particular width the type that it would have in Java's source.
func literal(n int64) primitive {
	if n == int64(int32(n)) {
		return primitive{bits: vm.Value(n), kind: classfile.Int}
	}
	return primitive{bits: vm.Value(n), kind: classfile.Long}
}

// primitiveKind returns Void for a kind that is no number or bool.
func primitiveKind(kind reflect.Kind) classfile.Kind {
	switch kind {
	case reflect.Bool:
		return classfile.Boolean
	case reflect.Int8, reflect.Uint8:
		return classfile.Byte
	case reflect.Int16:
		return classfile.Short
	case reflect.Uint16:
		return classfile.Char
	case reflect.Int, reflect.Int32, reflect.Uint, reflect.Uint32, reflect.Uint64:
		return classfile.Int
	case reflect.Int64:
		return classfile.Long
	case reflect.Float32:
		return classfile.Float
	case reflect.Float64:
		return classfile.Double
	}
	return classfile.Void
}

// primitiveOf takes a value that has a primitiveKind.
func primitiveOf(v reflect.Value) (primitive, error) {
	switch kind := primitiveKind(v.Kind()); {
	case kind == classfile.Boolean:
		return usualPrimitive(v.Bool()), nil
	case kind == classfile.Float:
		return usualPrimitive(float32(v.Float())), nil
	case kind == classfile.Double:
		return usualPrimitive(v.Float()), nil
	case kind == classfile.Int && v.CanInt():
		return literal(v.Int()), nil
	case v.CanInt():
		return primitive{bits: vm.Value(v.Int()), kind: kind}, nil
	case kind == classfile.Byte:
		return usualPrimitive(uint8(v.Uint())), nil
	case kind == classfile.Char:
		return usualPrimitive(uint16(v.Uint())), nil
	case v.Uint() > math.MaxInt64:
		return primitive{}, cannotConvert("%d to any of Java's integers", v.Uint())
	}
	return literal(int64(v.Uint())), nil
}

// javaPrimitive takes a value from Java, whose upper bits may be anything.
func javaPrimitive(kind classfile.Kind, value vm.Value) primitive {
	switch kind {
	case classfile.Boolean:
		value &= 1
	case classfile.Byte:
		value = vm.Value(int8(value))
	case classfile.Char:
		value = vm.Value(uint16(value))
	case classfile.Short:
		value = vm.Value(int16(value))
	case classfile.Int:
		value = vm.Value(int32(value))
	}
	return primitive{bits: value, kind: kind}
}

func isIntegral(kind classfile.Kind) bool { return kind >= classfile.Byte && kind <= classfile.Long }

// natural returns the value with the Go type that has its width.
func (p primitive) natural() any {
	switch p.kind {
	case classfile.Boolean:
		return p.bits.Bool()
	case classfile.Byte:
		return int8(p.bits)
	case classfile.Char:
		return uint16(p.bits)
	case classfile.Short:
		return int16(p.bits)
	case classfile.Int:
		return p.bits.Int()
	case classfile.Long:
		return p.bits.Long()
	case classfile.Float:
		return p.bits.Float()
	case classfile.Double:
		return p.bits.Double()
	}
	return nil
}

func (p primitive) String() string { return fmt.Sprintf("the %s %v", p.kind, p.natural()) }

// to converts without changing the value, except that a double is rounded to a float within whose range it lies.
func (p primitive) to(kind classfile.Kind) (value vm.Value, ok bool) {
	n := p.bits.Long()
	if p.unsigned {
		n = int64(uint8(n))
	}
	switch {
	case p.kind == kind:
		return p.bits, true
	case p.kind == classfile.Float && kind == classfile.Double:
		return vm.Double(float64(p.bits.Float())), true
	case p.kind == classfile.Double && kind == classfile.Float:
		wide := p.bits.Double()
		narrow := float64(float32(wide))
		return vm.Float(float32(narrow)), math.IsInf(narrow, 0) == math.IsInf(wide, 0) && (narrow == 0) == (wide == 0)
	case !isIntegral(p.kind):
		return 0, false
	case kind == classfile.Float:
		return vm.Float(float32(n)), isExactly(float64(float32(n)), n)
	case kind == classfile.Double:
		return vm.Double(float64(n)), isExactly(float64(n), n)
	}
	return vm.Value(n), isIntegral(kind) && javaPrimitive(kind, vm.Value(n)).bits.Long() == n
}

func isExactly(f float64, n int64) bool { return f < 1<<63 && int64(f) == n }

// store sets a Go value that has a primitiveKind, and reports whether that fits.
func (p primitive) store(into reflect.Value) bool {
	kind, n := primitiveKind(into.Kind()), p.bits.Long()
	switch {
	case kind == classfile.Boolean && p.kind == kind:
		into.SetBool(p.bits.Bool())
	case into.CanFloat():
		value, ok := p.to(kind)
		if !ok {
			return false
		}
		value, _ = primitive{bits: value, kind: kind}.to(classfile.Double)
		into.SetFloat(value.Double())
	case !isIntegral(p.kind):
		return false
	case into.CanInt() && !into.OverflowInt(n):
		into.SetInt(n)
	case into.Kind() == reflect.Uint8 && p.kind == classfile.Byte:
		into.SetUint(uint64(uint8(n)))
	case into.CanUint() && n >= 0 && !into.OverflowUint(uint64(n)):
		into.SetUint(uint64(n))
	default:
		return false
	}
	return true
}

func (t *thread) boxIsSubtypeOf(kind classfile.Kind, c *vm.Class) bool {
	if c == t.VM.Known.Object {
		return true
	}
	box, err := t.BootClass(vm.BoxName(kind))
	return err == nil && box.IsSubtypeOf(c)
}
