package jit

import (
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

func TestEveryRoutineFitsItsSpace(t *testing.T) {
	for _, target := range []Target{AMD64, ARM64} {
		t.Run(string(target), func(t *testing.T) { makeEveryRoutine(t, Options{Target: target}.backEnd()) })
	}
}

func makeEveryRoutine(t *testing.T, target emit.Target) {
	used := 0
	routines := emit.Routines{Target: target, Start: 64, Install: func(_ heap.Addr, text []byte, _ string) { used += len(text) }}
	for r := range abi.NumRoutines {
		kinds := []classfile.Kind{classfile.Byte}
		switch r {
		case abi.Copy, abi.Fill, abi.Mismatch, abi.MismatchMemory, abi.NewMatrix:
			kinds = append(kinds, classfile.Char, classfile.Int, classfile.Long, classfile.Reference)
		case abi.Hash:
			kinds = append(kinds, classfile.Boolean, classfile.Char, classfile.Short, classfile.Int)
		case abi.Find, abi.Search:
			kinds = append(kinds, classfile.Char)
		}
		for _, kind := range kinds {
			if first := routines.Address(r, kind); routines.Address(r, kind) != first {
				t.Errorf("%s was made twice for %s", r, kind)
			}
		}
	}
	if used > emit.RoutineSpace/2 {
		t.Errorf("the routines take %d bytes, which leaves little of %d", used, emit.RoutineSpace)
	}
}
