package platform

import (
	"sync"
	"testing"
	"time"
)

func TestMetronomeRunsOnlyWhileUsed(t *testing.T) {
	var m Metronome
	m.Start(time.Microsecond)
	shared := m.timer
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			m.Start(beat)
			time.Sleep(beat)
			m.Stop()
		})
	}
	users.Wait()
	if shared == nil || m.timer != shared {
		t.Fatalf("its users had the timers %v and %v", shared, m.timer)
	}
	if m.Stop(); m.timer != nil || shared.Close() == nil {
		t.Error("the timer is still open")
	}
}
