package guest

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// endOfStream is what a read returns in Java once there is no more.
const endOfStream = -1

// Nothing can stop a Go function. So where a call may have to be stopped, a Read or Write that could block runs on a
// goroutine of its own, and the thread waits for that in a way that can be.

// chunkSize is the most that one Read or Write transfers. It stays in the processor's cache.
const chunkSize = 64 << 10

// maxEmptyReads is how often a reader may return neither bytes nor an error, as in package bufio.
const maxEmptyReads = 100

// turn lets one thread at a time use a stream, or the goroutine that one has left behind.
type turn struct {
	lock sync.Mutex
	busy bool
	over chan struct{} // closed as the turn ends, if anyone waits for that
}

// try takes the turn, or returns what to wait for.
func (u *turn) try() <-chan struct{} {
	u.lock.Lock()
	defer u.lock.Unlock()
	if !u.busy {
		u.busy = true
		return nil
	}
	if u.over == nil {
		u.over = make(chan struct{})
	}
	return u.over
}

func (u *turn) take(t *Thread) error {
	for over := u.try(); over != nil; over = u.try() {
		if err := t.AwaitOrStop(over); err != nil {
			return err
		}
	}
	return nil
}

func (u *turn) end() {
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.busy = false; u.over != nil {
		close(u.over)
		u.over = nil
	}
}

// run calls f in the caller's turn. If stopped is not nil, the caller has lost the turn, which ends when f does.
func (u *turn) run(t *Thread, aside bool, f func()) (stopped error) {
	if !aside {
		return t.RunAway(func() error { f(); return nil })
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	if stopped = t.AwaitOrStop(done); stopped != nil {
		go func() {
			<-done
			u.end()
		}()
	}
	return stopped
}

// StreamError is an error of the program's own reader or writer, rather than an exception.
type StreamError struct{ Err error }

func (e *StreamError) Error() string { return e.Err.Error() }

func streamError(err error) error {
	if err == nil {
		return nil
	}
	return &StreamError{err}
}

func grown(buffer []byte, size int) []byte {
	if size = min(size, chunkSize); cap(buffer) < size {
		buffer = make([]byte, min(max(size, 2*cap(buffer)), chunkSize))
	}
	return buffer[:size]
}

// Source is an io.Reader for Java. It reads no more than it is asked for.
type Source struct {
	reader io.Reader
	// sized is the reader if that is in memory, and so never blocks.
	sized interface{ Len() int }
	// alwaysAside is for a reader that may never return, and must not keep a VM that has halted.
	alwaysAside bool

	turn           turn
	buffer, unread []byte
	err            error // that follows what is unread
}

// NewSource returns the Source of a reader.
func NewSource(r io.Reader) *Source {
	s := &Source{reader: r}
	s.sized, _ = r.(interface{ Len() int })
	return s
}

// read passes deliver between 1 and n bytes, which it returns the count of. At the end of the input that is -1.
func (s *Source) read(t *Thread, n int, deliver func([]byte)) (int, error) {
	if err := s.turn.take(t); err != nil {
		return 0, err
	}
	if len(s.unread) == 0 && s.err == nil {
		s.buffer = grown(s.buffer, n)
		if err := s.turn.run(t, s.sized == nil && (s.alwaysAside || t.IsStoppable()), s.fill); err != nil {
			return 0, err
		}
	}
	defer s.turn.end()
	if n = min(n, len(s.unread)); n > 0 {
		deliver(s.unread[:n])
		s.unread = s.unread[n:]
		return n, nil
	}
	err := s.err
	if s.err = nil; err == io.EOF {
		return endOfStream, nil
	}
	return 0, streamError(err)
}

func (s *Source) fill() {
	s.err = catching(func() error {
		for range maxEmptyReads {
			switch n, err := s.reader.Read(s.buffer); {
			case n < 0 || n > len(s.buffer):
				return errors.New("the reader returned an impossible count")
			case n > 0 || err != nil:
				s.unread = s.buffer[:n]
				return err
			}
		}
		return io.ErrNoProgress
	})
}

// ReadOne is InputStream.read().
func (s *Source) ReadOne(t *Thread, _ vm.Args) (vm.Value, error) {
	b := endOfStream
	_, err := s.read(t, 1, func(got []byte) { b = int(got[0]) })
	return vm.Int(b), err
}

// ReadRange is InputStream.read(byte[], int, int).
func (s *Source) ReadRange(t *Thread, a vm.Args) (vm.Value, error) {
	into, err := glue.Range(t.Thread, a, 1)
	if len(into) == 0 {
		return 0, err
	}
	n, err := s.read(t, len(into), func(got []byte) { copy(heap.Elements[byte](t.Space, a.Ref(1))[a.Int(2):], got) })
	return vm.Int(n), err
}

// Available is InputStream.available().
func (s *Source) Available(t *Thread, _ vm.Args) (vm.Value, error) {
	if s.turn.try() != nil {
		return 0, nil
	}
	defer s.turn.end()
	n := len(s.unread)
	if s.sized == nil {
		return vm.Int(n), nil
	}
	err := t.RunAway(func() error { n += s.sized.Len(); return nil })
	return vm.Int(min(n, 1<<31-1)), streamError(err)
}

// Sink is an io.Writer for Java. It keeps nothing back.
type Sink struct {
	writer io.Writer
	// canBeLeft says that a Write may go on after the call that made it has returned. Most writers belong to their caller
	// again by then, but pipes, files and connections are made for concurrent use.
	canBeLeft bool

	turn   *turn
	buffer []byte
	err    error
}

// NewSink returns the Sink of a writer.
func NewSink(w io.Writer) *Sink {
	s := &Sink{writer: w, turn: new(turn)}
	switch w.(type) {
	case *io.PipeWriter, interface{ SetDeadline(time.Time) error }:
		s.canBeLeft = true
	}
	return s
}

// write writes size bytes, no more than a chunk, that fill provides.
func (s *Sink) write(t *Thread, size int, fill func([]byte)) error {
	if err := s.turn.take(t); err != nil {
		return err
	}
	s.buffer = grown(s.buffer, size)
	fill(s.buffer)
	return s.finish(t, s.drain)
}

func (s *Sink) finish(t *Thread, f func()) error {
	if err := s.turn.run(t, s.canBeLeft && t.IsStoppable(), f); err != nil {
		return err
	}
	defer s.turn.end()
	return streamError(s.err)
}

func (s *Sink) drain() {
	s.err = catching(func() error {
		n, err := s.writer.Write(s.buffer)
		if err == nil && n < len(s.buffer) {
			return io.ErrShortWrite
		}
		return err
	})
}

// WriteOne is OutputStream.write(int).
func (s *Sink) WriteOne(t *Thread, a vm.Args) (vm.Value, error) {
	return 0, s.write(t, 1, func(buffer []byte) { buffer[0] = byte(a.Int(1)) })
}

// WriteRange is OutputStream.write(byte[], int, int).
func (s *Sink) WriteRange(t *Thread, a vm.Args) (vm.Value, error) {
	from, err := glue.Range(t.Thread, a, 1)
	for at := 0; at < len(from) && err == nil; at += chunkSize {
		err = s.write(t, len(from)-at, func(buffer []byte) { copy(buffer, heap.Elements[byte](t.Space, a.Ref(1))[int(a.Int(2))+at:]) })
	}
	return 0, err
}

// Flush is OutputStream.flush().
func (s *Sink) Flush(t *Thread, _ vm.Args) (vm.Value, error) {
	flusher, ok := s.writer.(interface{ Flush() error })
	if !ok {
		return 0, nil
	}
	if err := s.turn.take(t); err != nil {
		return 0, err
	}
	return 0, s.finish(t, func() { s.err = catching(flusher.Flush) })
}
