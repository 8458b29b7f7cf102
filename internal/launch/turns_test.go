package launch

import "testing"

func TestExtraProcessorsLastOnlyWhileThreadsWait(t *testing.T) {
	var state turns
	check := func(times int, waited bool, want int) {
		t.Helper()
		for range times {
			state = state.after(waited)
		}
		if state.extra != want {
			t.Errorf("there are %d, not %d", state.extra, want)
		}
	}
	check(1000, false, 0)
	check(2, true, 3)
	check(calmChecks, false, 3)
	check(1, false, 1)
	check(100, true, mostExtraProcessors)
	check(10*calmChecks, false, 0)
}
