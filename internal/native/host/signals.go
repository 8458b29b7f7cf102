package host

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Disposition is what a signal does to the VM. The values are those of jdk.internal.misc.Signal.
type Disposition int64

// The dispositions.
const (
	SignalDefault Disposition = iota
	SignalIgnored
	SignalCaught
)

// signals subscribes in the background, because the first use of os/signal starts two
// system threads and each later one waits for a third. That would delay every program.
type signals struct {
	lock         sync.Mutex
	dispositions map[syscall.Signal]Disposition
	// received has a channel for each signal, since subscriptions end by the channel.
	received map[syscall.Signal]chan os.Signal
	applying sync.Mutex // guards received
}

// Signal returns what a signal does now.
func (h *Host) Signal(number syscall.Signal) Disposition {
	if d := h.signals.disposition(number); d != SignalDefault || !signal.Ignored(number) {
		return d
	}
	return SignalIgnored // by whoever started the process
}

// SetSignal changes what a signal does, and returns what it did. While it is SignalCaught,
// each arrival calls deliver, on a goroutine that may block.
func (h *Host) SetSignal(number syscall.Signal, d Disposition, deliver func()) Disposition {
	s, previous := &h.signals, h.Signal(number)
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.dispositions == nil {
		s.dispositions = map[syscall.Signal]Disposition{}
	}
	s.dispositions[number] = d
	go s.apply(number, deliver)
	return previous
}

// Raise sends a signal to the process, once the last SetSignal for it has taken effect.
func (h *Host) Raise(number syscall.Signal, deliver func()) error {
	h.signals.apply(number, deliver)
	return syscall.Kill(os.Getpid(), number)
}

func (s *signals) disposition(number syscall.Signal) Disposition {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.dispositions[number]
}

// apply makes the subscription to a signal match its disposition.
func (s *signals) apply(number syscall.Signal, deliver func()) {
	s.applying.Lock()
	defer s.applying.Unlock()
	received, wanted := s.received[number], s.disposition(number) != SignalDefault
	switch {
	case received != nil && !wanted:
		signal.Stop(received)
		close(received)
		delete(s.received, number)
	case received == nil && wanted:
		if s.received == nil {
			s.received = map[syscall.Signal]chan os.Signal{}
		}
		received = make(chan os.Signal, 8)
		s.received[number] = received
		signal.Notify(received, number)
		go func() {
			for range received {
				if s.disposition(number) == SignalCaught {
					deliver()
				}
			}
		}()
	}
}

func (s *signals) close() {
	s.lock.Lock()
	changed := s.dispositions
	s.dispositions = nil
	s.lock.Unlock()
	for number := range changed {
		s.apply(number, nil)
	}
}
