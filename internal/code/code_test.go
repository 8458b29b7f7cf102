package code

import (
	"reflect"
	"slices"
	"testing"
)

func TestSitesReadBackAsRecorded(t *testing.T) {
	register, spilled := Location{InRegister, 30}, Location{InFrame, 300}
	cell, negative := Location{InCell, 600 << 20}, Location{Immediate, -1 << 63}
	var r Recorder
	r.Site(Site{Return: 7, Kind: Unlock})
	r.Operands([]Location{register})
	r.References(nil)
	r.Site(Site{Return: 200, Kind: NewArray, At: Position{Scope: 1, BCI: 9}, HasState: true})
	r.Operands([]Location{register, negative, spilled})
	r.References([]int32{2, 500})
	r.Frame(1, 2)
	r.Held(0, cell)
	r.Held(MonitorSlot, spilled)
	r.Frame(0, 1)
	r.Held(3, negative)
	m := r.Finish(64, []Scope{{Method: 0x100}, {Method: 0x200, Caller: Position{BCI: 41}}})
	r.Reset()

	for _, offset := range []uint32{0, 8, 199, 5000} {
		if site := m.SiteAt(offset); site != nil {
			t.Errorf("found %+v at %d", site, offset)
		}
	}
	if got := m.Operands(m.SiteAt(7))[0]; got != register {
		t.Errorf("the first site's operand is %v", got)
	}
	site := m.SiteAt(200)
	if got, want := m.Operands(site), [...]Location{register, negative, spilled}; got != want {
		t.Errorf("operands are %v, want %v", got, want)
	}
	if got, want := slices.Collect(m.References(site)), []uintptr{16, 4000}; !slices.Equal(got, want) {
		t.Errorf("references are at %v, want %v", got, want)
	}
	want := []Frame{
		{Method: 0x100, BCI: 41, Values: []Held{{3, negative}}},
		{Method: 0x200, BCI: 9, StackDepth: 1, Values: []Held{{0, cell}, {MonitorSlot, spilled}}},
	}
	if got := m.Frames(site); !reflect.DeepEqual(got, want) {
		t.Errorf("frames are %v, want %v", got, want)
	}
}
