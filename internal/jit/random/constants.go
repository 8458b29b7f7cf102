package random

import (
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// calmConstant pushes a small positive number.
func calmConstant(c *code, d dice, k cf.Kind) {
	if isFloating(k) {
		c.pushFloating(k, float64(d.between(1, 999))/10)
	} else {
		c.pushInteger(k, int64(d.between(1, 100)))
	}
}

// wildConstant pushes any number, and mostly one at which some operation or encoding changes its behaviour.
func wildConstant(c *code, d dice, k cf.Kind) {
	if isFloating(k) {
		c.pushFloating(k, wildFloating(d))
	} else {
		c.pushInteger(k, wildInteger(d, 32*k.Slots()))
	}
}

func wildInteger(d dice, bits int) int64 {
	near := pick[int64](d, -1, 0, 0, 1)
	switch d.IntN(8) {
	case 0:
		return int64(d.Uint64())
	case 1:
		return 1<<pick(d, 7, 8, 15, 16, 31, 32, bits-1, bits-1) + near
	case 2:
		return 1<<d.IntN(bits) + near
	case 3:
		return -1<<d.IntN(bits) + near
	case 4:
		return int64(d.between(-1000, 1000))
	case 5:
		return near
	}
	return int64(d.between(-3, 10))
}

func wildFloating(d dice) float64 {
	sign := pick(d, 1.0, -1)
	switch d.IntN(8) {
	case 0:
		return sign * pick(d, math.NaN(), math.Inf(1), math.MaxFloat32, math.MaxFloat64, 0x1p-149, 0x1p-1074)
	case 1:
		return sign * pick(d, 0x1p31, 0x1p31-1, 0x1p31-0.5, 0x1p63, 0x1p24+1, 0x1p52+1, 0.49999999999999994)
	case 2:
		return math.Copysign(0, sign)
	case 3:
		return sign * pick(d, 0.25, 0.5, 1, 1, 1.5, 2, 2.5, 4)
	case 4:
		return math.Ldexp(d.NormFloat64(), d.between(-30, 70))
	}
	return d.NormFloat64() * 10
}
