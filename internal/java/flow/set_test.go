package flow

import (
	"fmt"
	"testing"
)

// The rules of flow are tested through the checker, on the sources in its testdata.

func TestSetAcrossWords(t *testing.T) {
	members := func(s set) (list []int) {
		for i := range 300 {
			if s.has(i) {
				list = append(list, i)
			}
		}
		return list
	}
	a, b := only(0).union(only(64)).union(only(200)), only(63).union(only(64))
	got := fmt.Sprint(members(a.union(b)), members(a.intersect(b)), members(a.minus(b)), members(a))
	if want := "[0 63 64 200] [64] [0 200] [0 64 200]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
