package bromo_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/bromo-vm/bromo"
)

func TestASymbolLetsGoOfAClosedVM(t *testing.T) {
	symbol, vm := &bromo.Symbol{Class: "java.lang.Math", Method: "abs(I)"}, must(bromo.New(ctx, bromo.Config{}))
	if got := must(bromo.Use[int](ctx, vm, symbol, bromo.Arg(-3))); got != 3 {
		t.Errorf("got %d", got)
	}
	member := weak.Make(must(symbol.In(ctx, vm)))
	check(vm.Close())
	fails(t, bromo.Do(ctx, vm, symbol, bromo.Arg(-3)), bromo.ErrClosed, "")
	for tries := 0; member.Value() != nil; tries++ { // the VM's last goroutines may be ending
		if runtime.GC(); tries == 1000 {
			t.Fatal("the member is still held")
		}
	}
	check(bromo.Do(ctx, shared, symbol, bromo.Arg(-3)))
}

func TestBadSymbols(t *testing.T) {
	throws(t, bromo.Do(ctx, shared, &bromo.Symbol{Class: "no.Such", Method: "m"}), "java.lang.ClassNotFoundException")
	fails(t, bromo.Do(ctx, shared, &bromo.Symbol{Class: "java.lang.Math", Get: "TAU2"}), bromo.ErrNoMember, "TAU2")
	fails(t, bromo.Do(ctx, shared, &bromo.Symbol{Class: "java.lang.Math"}), bromo.ErrNoMember, "")
	fails(t, bromo.Do(ctx, nil, &bromo.Symbol{Class: "java.lang.Math", Get: "PI"}), nil, "is nil")
	fails(t, bromo.Do(ctx, shared, nil), nil, "is nil")
}
