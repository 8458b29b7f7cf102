package amd64

import (
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
)

func TestEveryRoutineFitsItsSpace(t *testing.T) {
	routines := Routines{Memory: make([]byte, RoutineSpace), Start: 64, Announce: func(uintptr, int, string) {}}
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
				t.Errorf("%s was made twice for %s", routineFor(r).name, kind)
			}
		}
	}
	if routines.used > RoutineSpace/2 {
		t.Errorf("the routines take %d bytes, which leaves little of %d", routines.used, RoutineSpace)
	}
}
