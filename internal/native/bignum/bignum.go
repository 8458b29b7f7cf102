// Package bignum stands in for the costly parts of java.math.BigInteger with math/big. It takes over below the library's
// checks and its cases for small numbers, where only arithmetic is left.
package bignum

import (
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Substitutes returns what replaces methods of a class, or nil.
func Substitutes(class string) vm.Natives {
	switch class {
	case "java/math/BigInteger":
		multiply := immutable(2, func(w *workspace) { w.result.Mul(&w.operands[0], &w.operands[1]) })
		square := immutable(1, func(w *workspace) { w.result.Mul(&w.operands[0], &w.operands[0]) })
		return vm.Natives{
			"multiplyKaratsuba": multiply, "multiplyToomCook3": multiply,
			"squareKaratsuba": square, "squareToomCook3": square,
			"oddModPow": immutable(3, func(w *workspace) { w.result.Exp(&w.operands[0], &w.operands[1], &w.operands[2]) }),
		}
	case "java/math/MutableBigInteger":
		m := new(mutable)
		return vm.Natives{
			"hybridGCD":                         m.gcd,
			"divideMagnitude":                   func(t *vm.Thread, a vm.Args) (vm.Value, error) { return m.divide(t, a, a.Bool(3)) },
			"divideAndRemainderBurnikelZiegler": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return m.divide(t, a, true) },
		}
	}
	return nil
}

// workspace holds the numbers of one operation, so that the next can reuse their memory.
type workspace struct {
	operands          [3]big.Int
	result, remainder big.Int
}

type workspaces struct{ idle sync.Pool }

func (p *workspaces) take() *workspace {
	if w, ok := p.idle.Get().(*workspace); ok {
		return w
	}
	return new(workspace)
}

// immutable returns a method that computes a BigInteger from its first few arguments.
func immutable(operands int, compute func(*workspace)) vm.NativeFunc {
	var pool workspaces
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		w := pool.take()
		defer pool.idle.Put(w)
		for i := range operands {
			x := &w.operands[i]
			if read(x, heap.Elements[uint32](t.Space, t.VM.GetRef(a.Ref(i), "mag"))); *vm.FieldOf[int32](t.VM, a.Ref(i), "signum") < 0 {
				x.Neg(x)
			}
		}
		t.Blocking(func() { compute(w) })
		magnitude, err := t.NewPrimitiveArray(classfile.Int, intsIn(&w.result))
		if err != nil {
			return 0, err
		}
		write(heap.Elements[uint32](t.Space, magnitude), &w.result)
		class := a.Method().Class
		return vm.Returning(t.ConstructWith(class.DeclaredMethod("<init>", "([II)V"), vm.Object(magnitude), vm.Int(w.result.Sign())))
	}
}

// mutable works on MutableBigIntegers, each of which is a stretch of an int[].
type mutable struct {
	workspaces
	once                  sync.Once
	class                 *vm.Class
	value, offset, length uintptr // where the fields are
}

// compute reads the first two arguments, and applies an operation to them. Objects may move.
func (m *mutable) compute(t *vm.Thread, a vm.Args, w *workspace, operation func(x, y *big.Int)) {
	m.once.Do(func() {
		c := a.Method().Class
		m.class, m.value, m.offset, m.length = c, c.DeclaredField("value").Offset, c.DeclaredField("offset").Offset, c.DeclaredField("intLen").Offset
	})
	x, y := &w.operands[0], &w.operands[1]
	for i, operand := range [...]*big.Int{x, y} {
		number := a.Ref(i)
		offset, length := *heap.Field[int32](t.Space, number, m.offset), *heap.Field[int32](t.Space, number, m.length)
		read(operand, heap.Elements[uint32](t.Space, t.Load(number, m.value))[offset:][:length])
	}
	const quickWords = 64 // an operation on more could hold up a collection
	if len(x.Bits())+len(y.Bits()) <= quickWords {
		operation(x, y)
	} else {
		t.Blocking(func() { operation(x, y) })
	}
}

// set gives a number the value of x, in the array that it has if that is long enough.
func (m *mutable) set(t *vm.Thread, number vm.Handle, x *big.Int) error {
	n := intsIn(x)
	if array := t.Load(number.Ref(), m.value); array == 0 || t.Length(array) < n {
		array, err := t.NewPrimitiveArray(classfile.Int, max(n, 1)) // the library counts on an element
		if err != nil {
			return err
		}
		t.Store(number.Ref(), m.value, array)
	}
	write(heap.Elements[uint32](t.Space, t.Load(number.Ref(), m.value))[:n], x)
	*heap.Field[int32](t.Space, number.Ref(), m.offset) = 0
	*heap.Field[int32](t.Space, number.Ref(), m.length) = int32(n)
	return nil
}

// gcd leaves its result in the receiver, which the library's method destroys too.
func (m *mutable) gcd(t *vm.Thread, a vm.Args) (vm.Value, error) {
	w := m.take()
	defer m.idle.Put(w)
	m.compute(t, a, w, func(x, y *big.Int) {
		if x.IsUint64() && y.IsUint64() {
			w.result.SetUint64(wordGCD(x.Uint64(), y.Uint64()))
		} else {
			w.result.GCD(nil, nil, x, y)
		}
	})
	err := m.set(t, t.Hold(a.Ref(0)), &w.result)
	return a.Value(0), err
}

// wordGCD spares small numbers the temporaries of big.Int.GCD.
func wordGCD(x, y uint64) uint64 {
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

// divide sets its third argument to the quotient, and returns the remainder if that is wanted.
func (m *mutable) divide(t *vm.Thread, a vm.Args, wantsRemainder bool) (vm.Value, error) {
	w := m.take()
	defer m.idle.Put(w)
	m.compute(t, a, w, func(x, y *big.Int) { w.result.QuoRem(x, y, &w.remainder) })
	if err := m.set(t, t.Hold(a.Ref(2)), &w.result); err != nil || !wantsRemainder {
		return 0, err
	}
	remainder, err := t.Holding(t.New(m.class))
	if err == nil {
		err = m.set(t, remainder, &w.remainder)
	}
	return remainder.Value(), err
}

// A magnitude has its most significant int first, and a big.Int its least significant word. A VM needs 64-bit words.
const _ = uint(bits.UintSize - 64)

func read(x *big.Int, magnitude []uint32) {
	words := slices.Grow(x.Bits()[:0], len(magnitude)/2+1)
	for ; len(magnitude) >= 2; magnitude = magnitude[:len(magnitude)-2] {
		words = append(words, big.Word(magnitude[len(magnitude)-2])<<32|big.Word(magnitude[len(magnitude)-1]))
	}
	if len(magnitude) == 1 {
		words = append(words, big.Word(magnitude[0]))
	}
	x.SetBits(words)
}

func intsIn(x *big.Int) int { return (x.BitLen() + 31) / 32 }

func write(magnitude []uint32, x *big.Int) {
	for _, word := range x.Bits() {
		n := len(magnitude)
		if magnitude[n-1] = uint32(word); n > 1 {
			magnitude[n-2], magnitude = uint32(word>>32), magnitude[:n-2]
		}
	}
}
