package classfile

import (
	"math"
	"strconv"
	"strings"
)

// FloatString spells a constant as Double.toString does, or with 32 bits as Float.toString does.
func FloatString(v float64, bits int) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "NaN"
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	case size == 0 || 1e-3 <= size && size < 1e7:
		s := strconv.FormatFloat(v, 'f', -1, bits)
		if !strings.Contains(s, ".") {
			s += ".0"
		}
		return s
	}
	s := strconv.FormatFloat(v, 'e', -1, bits)
	if !strings.Contains(s, ".") {
		s = strconv.FormatFloat(v, 'e', 1, bits) // Java takes the closest decimal of at least two digits
	}
	digits, exponent, _ := strings.Cut(s, "e")
	power, _ := strconv.Atoi(exponent)
	return digits + "E" + strconv.Itoa(power)
}
