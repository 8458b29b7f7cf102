package check

import (
	"fmt"
	"math"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// This file evaluates constant expressions (JLS 15.29). A result of nil means that there is no constant.

// convertConstant applies a primitive conversion (JLS 5.1.2, 5.1.3). Booleans and strings stay as they are.
func convertConstant(value types.Constant, t types.Type) types.Constant {
	switch v := value.(type) {
	case int32:
		if t == types.Int {
			return value
		}
		return convertInteger(int64(v), t)
	case int64:
		return convertInteger(v, t)
	case float32:
		return convertFloat(float64(v), t)
	case float64:
		return convertFloat(v, t)
	}
	return value
}

func convertInteger(v int64, t types.Type) types.Constant {
	switch t {
	case types.Byte:
		return int32(int8(v))
	case types.Char:
		return int32(uint16(v))
	case types.Short:
		return int32(int16(v))
	case types.Int:
		return int32(v)
	case types.Long:
		return v
	case types.Float:
		return float32(v)
	case types.Double:
		return float64(v)
	}
	return nil
}

func convertFloat(v float64, t types.Type) types.Constant {
	switch {
	case t == types.Float:
		return float32(v)
	case t == types.Double:
		return v
	case math.IsNaN(v):
		return convertInteger(0, t)
	case t != types.Long:
		return convertInteger(int64(min(max(v, math.MinInt32), math.MaxInt32)), t)
	case v >= math.MaxInt64:
		return int64(math.MaxInt64)
	}
	return int64(max(v, math.MinInt64))
}

func foldUnary(op syntax.Op, value types.Constant) types.Constant {
	if op == syntax.Plus {
		return value
	}
	switch v := value.(type) {
	case bool:
		return !v
	case int32:
		return negateInteger(op, v)
	case int64:
		return negateInteger(op, v)
	case float32:
		return -v
	case float64:
		return -v
	}
	return nil
}

func negateInteger[T int32 | int64](op syntax.Op, v T) T {
	if op == syntax.Compl {
		return ^v
	}
	return -v
}

// foldBinary takes operands of one type, which for a shift is that of the left one.
func foldBinary(op syntax.Op, x, y types.Constant) types.Constant {
	switch op {
	case syntax.Eq:
		return x == y
	case syntax.Ne:
		return x != y
	}
	switch x := x.(type) {
	case int32:
		return foldInteger(op, x, y.(int32), 32)
	case int64:
		return foldInteger(op, x, y.(int64), 64)
	case float32:
		return foldNumber(op, x, y.(float32))
	case float64:
		return foldNumber(op, x, y.(float64))
	case bool:
		switch op {
		case syntax.And, syntax.AndAnd:
			return x && y.(bool)
		case syntax.Or, syntax.OrOr:
			return x || y.(bool)
		}
		return x != y
	}
	return nil
}

func foldInteger[T int32 | int64](op syntax.Op, x, y, bits T) types.Constant {
	switch op {
	case syntax.Div, syntax.Rem:
		if y == 0 {
			return nil
		}
		if op == syntax.Rem {
			return x % y
		}
	case syntax.Shl:
		return x << (y & (bits - 1))
	case syntax.Shr:
		return x >> (y & (bits - 1))
	case syntax.Ushr:
		return T(uint64(x) << (64 - bits) >> (64 - bits) >> (y & (bits - 1)))
	case syntax.And:
		return x & y
	case syntax.Or:
		return x | y
	case syntax.Xor:
		return x ^ y
	}
	return foldNumber(op, x, y)
}

func foldNumber[T int32 | int64 | float32 | float64](op syntax.Op, x, y T) types.Constant {
	switch op {
	case syntax.Add:
		return x + y
	case syntax.Sub:
		return x - y
	case syntax.Mul:
		return x * y
	case syntax.Div:
		return x / y
	case syntax.Rem:
		return T(math.Mod(float64(x), float64(y)))
	case syntax.Lt:
		return x < y
	case syntax.Le:
		return x <= y
	case syntax.Gt:
		return x > y
	}
	return x >= y
}

// constantString applies string conversion (JLS 5.1.11).
func constantString(value types.Constant, t types.Type) string {
	switch v := value.(type) {
	case string:
		return v
	case float32:
		return classfile.FloatString(float64(v), 32)
	case float64:
		return classfile.FloatString(v, 64)
	case int32:
		if t == types.Char {
			return classfile.FromUTF16([]uint16{uint16(v)})
		}
	}
	return fmt.Sprint(value)
}
