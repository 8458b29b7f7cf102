package compare

import (
	"errors"
	"io"
	"os"
	"os/exec"
)

// replay gives every run the same standard input. It takes from the source only what a run's pipe has room for, so an
// input that never ends, or never comes, holds up no program that does not read it.
type replay struct {
	saved  *os.File // what has been taken so far
	size   int64
	chunks chan []byte
	closed chan struct{}
	fault  error // of the source, set before chunks is closed
}

func newReplay(source io.Reader, path string) (*replay, error) {
	saved, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	r := &replay{saved: saved, chunks: make(chan []byte), closed: make(chan struct{})}
	go func() {
		defer close(r.chunks)
		for {
			chunk := make([]byte, 32<<10)
			n, err := source.Read(chunk)
			select {
			case r.chunks <- chunk[:n]:
			case <-r.closed:
				return
			}
			if err != nil {
				if err != io.EOF {
					r.fault = err
				}
				return
			}
		}
	}()
	return r, nil
}

func (r *replay) Close() error {
	close(r.closed)
	return r.saved.Close()
}

// feed supplies a command's input until stop is called, which must come before the next feed.
func (r *replay) feed(cmd *exec.Cmd) (stop func() error, err error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdin = readEnd
	stopped, result := make(chan struct{}), make(chan error)
	go func() {
		err := r.copyTo(writeEnd, stopped)
		_ = writeEnd.Close() // stop may have done so
		result <- err
	}()
	return func() error {
		close(stopped)
		_ = writeEnd.Close() // which ends a write that waits for room
		return errors.Join(<-result, readEnd.Close())
	}, nil
}

// copyTo does not count it as a fault that the pipe takes no more.
func (r *replay) copyTo(pipe io.Writer, stopped <-chan struct{}) error {
	if _, err := io.Copy(pipe, io.NewSectionReader(r.saved, 0, r.size)); err != nil {
		return nil
	}
	for {
		select {
		case <-stopped:
			return nil
		case chunk, more := <-r.chunks:
			if !more {
				return r.fault
			}
			if _, err := r.saved.Write(chunk); err != nil {
				return err
			}
			r.size += int64(len(chunk))
			if _, err := pipe.Write(chunk); err != nil {
				return nil
			}
		}
	}
}
