package misc

import (
	"fmt"
	"os"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

func loadAverage(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var loads [3]float64
	text, err := os.ReadFile("/proc/loadavg")
	if err == nil {
		_, err = fmt.Sscan(string(text), &loads[0], &loads[1], &loads[2])
	}
	if err != nil {
		return vm.Int(-1), nil
	}
	return vm.Int(copy(heap.Elements[float64](t.Space, a.Ref(1)), loads[:a.Int(2)])), nil
}
