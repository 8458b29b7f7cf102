package ssa

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func newCursor() *Cursor {
	c := &Cursor{Func: new(Func), Current: Entry}
	c.Reset()
	return c
}

// compute evaluates integer arithmetic on one parameter.
func (f *Func) compute(id ID, param int64) int64 {
	v := f.Value(id)
	arg := func(i int) int64 { return f.compute(f.Arg(id, i), param) }
	var result int64
	switch v.Op {
	case Param:
		result = param
	case Const:
		result = v.Aux
	case Convert:
		result = arg(0)
	case Neg:
		result = -arg(0)
	case MulHigh:
		x, y := arg(0), arg(1)
		high, _ := bits.Mul64(uint64(x), uint64(y))
		result = int64(high) - x>>63&y - y>>63&x
	default:
		result, _ = evaluate(v.Op, v.Type, arg(0), arg(1))
	}
	if v.Type == Int {
		return int64(int32(result))
	}
	return result
}

func TestDivisionByConstants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, typ := range []Type{Int, Long} {
		cut := func(n int64) int64 { return n << (64 - typ.Bits()) >> (64 - typ.Bits()) }
		smallest := int64(-1) << (typ.Bits() - 1)
		numbers := []int64{1, -1, 2, -2, 3, 7, -7, 10, 641, 1 << 30, smallest, smallest + 1, ^smallest}
		for range 150 {
			numbers = append(numbers, cut(int64(random.Uint64()))>>random.Int64N(typ.Bits()))
		}
		for _, divisor := range slices.DeleteFunc(slices.Clone(numbers), func(n int64) bool { return n == 0 }) {
			c := newCursor()
			x := c.Emit(Value{Op: Param, Type: typ})
			quotient, remainder := c.With(Div, x, divisor), c.With(Rem, x, divisor)
			if c.Value(quotient).Op == Div && divisor != smallest {
				t.Errorf("%s division by %d still divides", typ, divisor)
			}
			for _, n := range append(numbers, cut(divisor-1), cut(-divisor)) {
				if q, r := c.compute(quotient, n), c.compute(remainder, n); q != cut(n/divisor) || r != n%divisor {
					t.Fatalf("%s %d / %d gives %d remainder %d", typ, n, divisor, q, r)
				}
			}
		}
	}
}

func TestConditionsNegateAndSwap(t *testing.T) {
	numbers := []int64{math.MinInt32, -1, 0, 1, 6}
	for cond := Eq; cond <= AnyBits; cond++ {
		for _, x := range numbers {
			for _, y := range numbers {
				if outcome := holds(cond, Int, x, y); holds(cond.Negated(Int), Int, x, y) == outcome || holds(cond.Swapped(), Int, y, x) != outcome {
					t.Errorf("%d %s %d", x, cond, y)
				}
			}
		}
	}
}

func TestThreeWayComparisonsKeepTheirAnswerForNaN(t *testing.T) {
	for _, test := range []struct {
		ifNaN      int64
		cond, want Cond
	}{{1, Lt, Lt}, {1, Ge, AboveEq}, {-1, Lt, Below}, {-1, Gt, Gt}, {-1, Le, BelowEq}, {1, Ne, Ne}} {
		c := newCursor()
		x, y := c.Emit(Value{Op: Param, Type: Double}), c.Emit(Value{Op: Param, Type: Double, Aux: 1})
		sign := c.Emit(Value{Op: Compare, Type: Int, Aux: test.ifNaN}, x, y)
		if got := c.Simplify(If(sign, test.cond, c.Int(0))); got != If(x, test.want, y) {
			t.Errorf("%+v gives %+v", test, got)
		}
	}
}

func graph(blocks int, edges ...[2]BlockID) *Func {
	f := newCursor().Func
	for range blocks - 1 {
		f.NewBlock()
	}
	for _, e := range edges {
		f.AddEdge(e[0], e[1])
	}
	for b := Entry; int(b) <= blocks; b++ {
		f.Append(b, Value{Op: [...]Op{Return, Jump, Branch}[len(f.Block(b).Succs)]}, None, None)
	}
	f.Analyze()
	return f
}

func TestLoopsAreContiguous(t *testing.T) {
	// Block 2 heads a loop around the one that 4 heads. Each exit comes first, and 8 is unreachable.
	f := graph(8, [2]BlockID{1, 2}, [2]BlockID{2, 3}, [2]BlockID{2, 7}, [2]BlockID{7, 4}, [2]BlockID{4, 5}, [2]BlockID{4, 6},
		[2]BlockID{6, 4}, [2]BlockID{5, 2}, [2]BlockID{8, 4})
	if want := []BlockID{1, 2, 7, 4, 6, 5, 3}; !slices.Equal(f.Order, want) {
		t.Errorf("the order is %v, want %v", f.Order, want)
	}
	if want := []Loop{{Last: 6}, {Header: 4, Parent: 2, First: 3, Last: 4}, {Header: 2, First: 1, Last: 5}}; !slices.Equal(f.Loops, want) {
		t.Errorf("the loops are %v, want %v", f.Loops, want)
	}
	if !f.Dominates(7, 5) || f.Dominates(6, 5) || len(f.Block(4).Preds) != 2 {
		t.Errorf("wrong dominators or predecessors in\n%s", f)
	}
}

func TestCycleWithTwoEntrancesIsNoLoop(t *testing.T) {
	f := graph(5, [2]BlockID{1, 2}, [2]BlockID{1, 3}, [2]BlockID{2, 4}, [2]BlockID{3, 5}, [2]BlockID{4, 5}, [2]BlockID{5, 4})
	if len(f.Loops) != 1 || f.Block(4).Dominator != Entry || f.Block(5).Dominator != Entry {
		t.Errorf("loops %v in\n%s", f.Loops, f)
	}
}

func TestCheckFindsUseOffTheDominatingPath(t *testing.T) {
	c := newCursor()
	x := c.Emit(Value{Op: Param, Type: Int})
	left, right := c.Fork(If(x, Eq, c.Int(0)).Value(Branch, Void), x, c.Int(0))
	c.Current = left
	sum := c.With(Add, x, 1)
	c.Emit(Value{Op: Return}, sum)
	c.Current = right
	c.Emit(Value{Op: Return}, sum)
	c.Analyze()
	if err := c.Check(); err == nil || !strings.Contains(err.Error(), "b3: Return v5: argument 0 is not defined here") {
		t.Errorf("got %v for\n%s", err, c.Func)
	}
}
