package wrapped

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"testing"

	"github.com/bromo-vm/bromo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newVM(t *testing.T) *bromo.VM {
	vm := must(bromo.New(t.Context(), bromo.Config{ClassPath: []string{os.Getenv("SHOP")}}))
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func is[T any](t *testing.T, got, want T) {
	if t.Helper(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestStatics(t *testing.T) {
	ctx, vm := t.Context(), newVM(t)
	is(t, []any{ShopMotto, ShopInitial, ShopLeast, ShopTiny, ShopOpen, ShopLimit},
		[]any{"\"ash\"\n*/ \x00 🌋", uint16('é'), int8(-128), math.SmallestNonzeroFloat64, true, int32(7)})
	is(t, math.IsNaN(must(ShopNothing(ctx, vm))) && math.Signbit(must(ShopMinusZero(ctx, vm))), true)
	is(t, must(ShopAddLong(ctx, vm, 1<<40, 1)), 1<<40+1)
	is(t, must(ShopAddDouble(ctx, vm, 0.5, 1)), 1.5)
	is(t, must(ShopJoin(ctx, vm, "a"))+must(ShopJoin(ctx, vm, "b", 1, 2)), "a[]b[1, 2]")
	is(t, must(ShopTranspose(ctx, vm, [][]int32{{1, 2}, {3, 4}})), [][]int32{{1, 3}, {2, 4}})
	is(t, must(ShopStaticFromHidden(ctx, vm)), 2)
	is(t, must(must(ShopDayValues(ctx, vm))[1].Name(ctx)), "FRIDAY")
	is(t, must(must(ShopDayMonday(ctx, vm)).Ordinal(ctx)), 0)
	bytes := make([]byte, 2)
	is(t, ShopFill(ctx, vm, bytes), nil)
	is(t, bytes, []byte{255, 255})
}

func TestNulls(t *testing.T) {
	ctx, vm := t.Context(), newVM(t)
	is(t, []*int32{must(ShopTwice(ctx, vm, new(int32(4)))), must(ShopTwice(ctx, vm, nil))}, []*int32{new(int32(8)), nil})
	is(t, []*string{must(ShopEcho(ctx, vm, new("a"))), must(ShopEcho(ctx, vm, nil))}, []*string{new("a"), nil})
	is(t, must(ShopDescribe(ctx, vm, nil))+must(ShopDescribe(ctx, vm, Shop{})), "nonenone")
	_, err := ShopAbsent(ctx, vm)
	is(t, errors.Is(err, bromo.ErrNull), true)
	_, err = Shop{}.Title(ctx)
	is(t, err != nil, true)
}

func TestObjects(t *testing.T) {
	ctx, vm := t.Context(), newVM(t)
	shop, branch := must(NewShopString(ctx, vm, "bakery")), must(NewShopBranch(ctx, vm))
	is(t, must(ShopDescribe(ctx, vm, shop))+must(ShopDescribe(ctx, vm, branch))+must(branch.AsShop().Title(ctx)), "bakerybranchbranch")
	is(t, []string{must(shop.Get(ctx)), must(shop.GetWithInt(ctx, 1)), must(shop.GetInt(ctx)), must(shop.Object_(ctx))},
		[]string{"get()", "get(int)", "getInt()", "object()"})
	is(t, errors.Join(branch.SetSizeField(ctx, 5), branch.SetName(ctx, "a")), nil)
	is(t, []int32{must(branch.SizeField(ctx)), must(branch.Size(ctx)), must(branch.FromHidden(ctx)), must(shop.CompareTo(ctx, branch))}, []int32{5, -1, 1, 1})
	is(t, must(must(AsShopBranch(ctx, vm, branch.AsShop())).Name(ctx)), "a")
	_, err := AsShopBranch(ctx, vm, shop)
	is(t, errors.Is(err, bromo.ErrConversion), true)

	list := must(NewArrayListCollection(ctx, vm, must(AsCollection(ctx, vm, []string{"x"}))))
	is(t, must(list.Add(ctx, 2)), true)
	is(t, must(list.Get(ctx, 0)), "x")
	builder := must(must(must(NewStringBuilder(ctx, vm)).AppendChar(ctx, 'a')).AppendCharSequence(ctx, "b"))
	is(t, must(builder.Length(ctx)), 2)
	is(t, must(must(AsString(ctx, vm, "lava")).IndexOfString(ctx, "v")), 2)
}

func TestInterfaces(t *testing.T) {
	ctx, vm := t.Context(), newVM(t)
	is(t, must(ShopApply(ctx, vm, func(a, b int32) int32 { return a * b })), 42)
	funcs := ShopClerkFuncs{Home: func(ctx context.Context) (AnyShop, error) { return NewShopBranch(ctx, vm) }}
	_, err := NewShopClerk(ctx, vm, funcs)
	is(t, errors.Is(err, bromo.ErrConversion), true)
	funcs.Greet = func(ctx context.Context, shop Shop, times int32) (string, error) { return shop.Title(ctx) }
	is(t, must(ShopGreet(ctx, vm, must(NewShopClerk(ctx, vm, funcs)))), "branch!")
	funcs.Bow = func(context.Context) (string, error) { return "?", nil }
	is(t, must(ShopGreet(ctx, vm, must(NewShopClerk(ctx, vm, funcs)))), "branch?")
}

func TestSeveralVMs(t *testing.T) {
	ctx, first, second := t.Context(), newVM(t), newVM(t)
	is(t, SetShopVisits(ctx, second, 1000), nil)
	for _, vm := range []*bromo.VM{first, second} {
		shop := must(NewShop(ctx, vm))
		is(t, testing.AllocsPerRun(99, func() { must(ShopVisit(ctx, vm, 1)) }), 0)
		is(t, testing.AllocsPerRun(99, func() { _ = shop.SetSizeField(ctx, must(shop.Size(ctx))) }), 0)
	}
	is(t, []int32{must(ShopVisits(ctx, first)), must(ShopVisits(ctx, second))}, []int32{100, 1100})
	is(t, first.Close(), nil)
	_, err := ShopVisit(ctx, first, 1)
	is(t, errors.Is(err, bromo.ErrClosed), true)
	is(t, must(ShopVisit(ctx, second, 1)), 1101)
}
