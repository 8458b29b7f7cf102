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

func TestAwait(t *testing.T) {
	h := New()
	var ends [2]int
	err := unix.Pipe2(ends[:], unix.O_NONBLOCK)
	for _, fd := range ends {
		if _, err := h.AdoptPollable(fd, err); err != nil {
			t.Fatal(err)
		}
	}
	p := h.Use(ends[0])
	if err := h.Await(1, p, Reading, time.Millisecond); err != unix.EAGAIN {
		t.Errorf("an empty pipe gives %v", err)
	}

	// As with a blocked read, closing the descriptor neither ends the wait nor breaks the pipe.
	if err := h.CloseDescriptor(ends[0]); err != nil {
		t.Fatal(err)
	}
	if _, err := unix.Write(ends[1], []byte{1}); err != nil {
		t.Errorf("a pipe that is in use gives its writer %v", err)
	}
	if err := h.Await(1, p, Reading, Forever); err != nil {
		t.Errorf("a pipe with a byte in it gives %v", err)
	}
	p.Release()
	if _, err := unix.Write(ends[1], []byte{1}); err != unix.EPIPE {
		t.Errorf("once released, it gives its writer %v", err)
	}

	p = h.Use(ends[1])
	defer p.Release()
	if err := h.Close(); err != nil {
		t.Error(err)
	}
	if err := h.Await(1, p, Writing, Forever); err != unix.EINTR {
		t.Errorf("after Close, a wait gives %v", err)
	}
}

func TestAReusedNumberIsLookedAtAfresh(t *testing.T) {
	h := New()
	counter, err := h.AdoptPollable(unix.Eventfd(0, unix.EFD_NONBLOCK))
	if err != nil || h.IsRegular(counter) || h.IsRegular(-1) {
		t.Fatalf("an event counter is regular, or gives %v", err)
	}
	if err := h.CloseDescriptor(counter); err != nil {
		t.Fatal(err)
	}
	file, err := h.Open(unix.AT_FDCWD, "host_test.go", unix.O_RDONLY, 0)
	if err != nil || !h.IsRegular(file) || h.Use(file) != nil {
		t.Errorf("file %d is taken for closed descriptor %d, or gives %v", file, counter, err)
	}
	if err := h.Close(); err != nil {
		t.Error(err)
	}
}
