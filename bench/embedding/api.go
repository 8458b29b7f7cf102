package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo"
)

// timeAPI prints what each way across costs.
func timeAPI(classes string) {
	ctx := context.Background()
	vm := must(bromo.New(ctx, bromo.Config{ClassPath: []string{classes}}))
	defer func() { check(vm.Close()) }()
	cancellable, cancel := context.WithCancel(ctx)
	defer cancel()
	work := must(vm.Class(ctx, "Work"))
	add, object := must(bromo.Func2[int32, int32, int32](ctx, work, "add")), must(work.New(ctx))
	const megabyte = 1 << 20
	block, ascii, wide := make([]byte, megabyte), strings.Repeat("bromo Go", megabyte/8), strings.Repeat("火山 g", megabyte/8)
	entries := map[string]int{}
	for i := range 10_000 {
		entries[strconv.Itoa(i)] = i
	}
	fmt.Println("| | Time | Go allocations |\n|---|---|---|")
	for _, row := range []struct {
		name string
		per  int
		run  func()
	}{
		{"A typed call", 1, func() { must(add(ctx, 1, 2)) }},
		{"The same with a context that can be cancelled", 1, func() { must(add(cancellable, 1, 2)) }},
		{"The same with a new such context, which is included", 1, func() {
			ctx, cancel := context.WithCancel(ctx)
			must(add(ctx, 1, 2))
			cancel()
		}},
		{"A call by name", 1, func() { must(work.Call(ctx, "add", 1, 2)) }},
		{"An object there and back", 1, func() { must(work.Call(ctx, "same", object)) }},
		{"A call from Java to a Go function", 1000, func() { must(work.Call(ctx, "repeat", func(i int32) int32 { return i }, 1000)) }},
		{"A megabyte of bytes there and back", 1, func() { must(work.Call(ctx, "same", block)) }},
		{"A megabyte of ASCII text there and back", 1, func() { must(work.Call(ctx, "same", ascii)) }},
		{"A megabyte of other text there and back", 1, func() { must(work.Call(ctx, "same", wide)) }},
		{"An entry of a map there and back", len(entries), func() { must(bromo.Call[map[string]int](ctx, work, "same", entries)) }},
		{"A megabyte from a reader to a writer", 1, func() { must(work.Call(ctx, "copy", bytes.NewReader(block), io.Discard)) }},
		{"The same from a reader that could block, in a call that can be cancelled", 1, func() {
			must(work.Call(cancellable, "copy", struct{ io.Reader }{bytes.NewReader(block)}, io.Discard))
		}},
	} {
		took, allocations := measure(row.run)
		if took /= float64(row.per); took < 10_000 {
			fmt.Printf("| %s | %.0f ns | %.0f |\n", row.name, took, allocations/float64(row.per))
		} else {
			fmt.Printf("| %s | %.0f µs | %.0f |\n", row.name, took/1000, allocations/float64(row.per))
		}
	}
}

// measure returns the nanoseconds and allocations of one run, from the median of some batches.
func measure(run func()) (took, allocations float64) {
	const batchTime, batches = 20 * time.Millisecond, 9
	batch := func(n int) time.Duration {
		start := time.Now()
		for range n {
			run()
		}
		return time.Since(start)
	}
	n := 1
	for min(batch(n), batch(n)) < batchTime { // twice, as one may be slow for warming up
		n *= 2
	}
	var before, after runtime.MemStats
	times := make([]float64, batches)
	runtime.ReadMemStats(&before)
	for i := range times {
		times[i] = float64(batch(n)) / float64(n)
	}
	runtime.ReadMemStats(&after)
	return median(times), float64(after.Mallocs-before.Mallocs) / float64(n*batches)
}
