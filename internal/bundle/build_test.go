package bundle

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

// failingHead is a file whose writing ends in some way.
type failingHead struct {
	program
	end func(*os.File) error
}

func (h failingHead) write(file *os.File, _ []part) error { return h.end(file) }

func TestFailedWriteLeavesNoDraft(t *testing.T) {
	b := &builder{Request: Request{Output: filepath.Join(t.TempDir(), "app")}}
	for want, end := range map[string]func(*os.File) error{
		"cannot write " + b.Output + ": no space left on device": func(file *os.File) error {
			return &os.PathError{Op: "write", Path: file.Name(), Err: syscall.ENOSPC}
		},
		"interrupted": func(*os.File) error {
			seen := make(chan os.Signal, 1)
			signal.Notify(seen, syscall.SIGTERM)
			err := syscall.Kill(os.Getpid(), syscall.SIGTERM)
			<-seen
			signal.Stop(seen) // which waits until every channel has been served
			return err
		},
	} {
		_, err := b.write(failingHead{end: end}, nil, func(string) error { return errors.New("the draft was used") })
		if left, _ := os.ReadDir(filepath.Dir(b.Output)); err == nil || err.Error() != want || len(left) != 0 {
			t.Errorf("got %v and the files %v, want %q", err, left, want)
		}
	}
}
