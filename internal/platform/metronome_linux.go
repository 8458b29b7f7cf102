package platform

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// beat is how late Go's timers can fire while a Metronome runs. Linux allows itself as much for a thread's own sleep.
const beat = 50 * time.Microsecond

// Metronome keeps Go's timers punctual by waking its poller. The zero value is ready, and holds nothing while unused.
type Metronome struct {
	lock  sync.Mutex
	users int
	timer *os.File
}

// Start is for a goroutine that has just set a timer. If there is no descriptor to be had, that is merely late.
func (m *Metronome) Start(timeout time.Duration) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.users++; m.timer != nil {
		return
	}
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return
	}
	m.timer = os.NewFile(uintptr(fd), "metronome")
	_ = unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(min(timeout, beat))), Interval: unix.NsecToTimespec(int64(beat))}, nil)
	go func(timer *os.File) { // the next beat comes only once the last has been read
		var count [8]byte
		for err := error(nil); err == nil; {
			_, err = timer.Read(count[:])
		}
	}(m.timer)
}

// Stop ends a Start.
func (m *Metronome) Stop() {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.users--; m.users == 0 && m.timer != nil {
		_ = m.timer.Close() // nothing was written
		m.timer = nil
	}
}
