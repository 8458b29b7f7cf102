package explain

import (
	"strings"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/build"
)

func TestFilter(t *testing.T) {
	for filter, want := range map[Filter][2]bool{ // for a class of the program, and for one of the JDK
		"get": {true, false}, "Node": {true, false}, "Node.get": {true, true}, "Tree$Node::get": {true, true},
		"a.Tree.Node.get": {true, true}, "ode.get": {}, "Tree.get": {}, "ge": {},
	} {
		if got := [2]bool{filter.matches("a.Tree$Node", "get", true), filter.matches("a.Tree$Node", "get", false)}; got != want {
			t.Errorf("%s: got %v, want %v", filter, got, want)
		}
	}
}

func TestEveryDecisionHasWords(t *testing.T) {
	for verdict := range build.OverBudget + 1 {
		if words := explainVerdict(verdict.String()); words == "" || words == verdict.String() {
			t.Errorf("no words for %q", verdict)
		}
	}
	for reason := range code.LoopLength + 1 {
		if words := explainTrap(reason.String()); words == "" || words == reason.String() {
			t.Errorf("no words for %q", reason)
		}
	}
}

func TestBinaryNames(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a/B", "B"}: true, {"B", "B"}: true, {"a/B$C", "C"}: true, {"B$1C", "C"}: true, {"B$12", ""}: true, {"a$b/C$D", "C$D"}: true,
		{"a/AB", "B"}: false, {"B$C", "B"}: false, {"B2", ""}: false, {"B$C", ""}: false,
	} {
		if isNameOf(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestEarliestBreakEven(t *testing.T) {
	got := earliestBreakEven(10*time.Millisecond, []time.Duration{time.Second, 3 * time.Microsecond, 4 * time.Microsecond})
	if !strings.Contains(got, "at most 4 µs each") || !strings.HasSuffix(got, "no fewer than 2,501 such calls.") {
		t.Error(got)
	}
}

func TestSpelling(t *testing.T) {
	for _, pair := range [][2]string{
		{duration(42), "42 ns"}, {duration(999_700), "1 ms"}, {duration(1234 * time.Second), "1234 s"},
		{grouped(1_002_030), "1,002,030"}, {simpleType("[[La/B$C;"), "B$C[][]"}, {simpleType("LB;"), "B"}, {simpleType("[J"), "long[]"},
		{printable("a\x1b[2J\tb"), "a\uFFFD[2J\tb"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
