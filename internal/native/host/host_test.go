package host

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestWakeBreaksARead(t *testing.T) {
	h := New()
	var ends [2]int
	err := unix.Pipe(ends[:])
	for _, fd := range ends {
		if _, err := h.Adopt(fd, err); err != nil {
			t.Fatal(err)
		}
	}
	ended := make(chan error, 1)
	go func() {
		h.BeginWakeable(1)
		defer h.EndWakeable(1)
		_, err := unix.Read(ends[0], make([]byte, 1))
		ended <- err
	}()
	for start := time.Now(); len(ended) == 0; time.Sleep(time.Millisecond) {
		if h.Wake(1); time.Since(start) > 10*time.Second {
			t.Fatal("the read is still blocked")
		}
	}
	if err := <-ended; err != unix.EINTR {
		t.Errorf("the read ended with %v", err)
	}
	if err := h.Close(); err != nil {
		t.Error(err)
	}
	if _, err := unix.FcntlInt(uintptr(ends[0]), unix.F_GETFD, 0); err != unix.EBADF {
		t.Errorf("after Close, the descriptor gives %v", err)
	}
}
