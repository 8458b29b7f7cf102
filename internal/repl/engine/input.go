package engine

import (
	"maps"
	"sync"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// library is the class library, with standard input that comes from the REPL a line at a time.
type library struct {
	vm.Library
	readLine func() input

	reading sync.Mutex // held only by safe threads
	unread  []byte
}

func (l *library) Natives(class string) vm.Natives {
	natives := l.Library.Natives(class)
	if class != "java/io/FileInputStream" {
		return natives
	}
	natives = maps.Clone(natives)
	for name, substitute := range (vm.Natives{"read0": l.readByte, "readBytes": l.readBytes, "available0": l.available}) {
		original := natives[name]
		natives[name] = func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if posix.Descriptor(t, t.VM.GetRef(a.Ref(0), "fd")) == 0 {
				return substitute(t, a)
			}
			return original(t, a)
		}
	}
	return natives
}

// take returns at most n bytes, and none only at the end of the input.
func (l *library) take(t *vm.Thread, n int) (taken []byte, err error) {
	t.Blocking(func() {
		l.reading.Lock()
		defer l.reading.Unlock()
		if len(l.unread) == 0 {
			in := l.readLine()
			if l.unread = in.Line; in.Cancelled {
				err = &vm.Exception{Class: vm.ThreadDeath}
			}
		}
		n = min(n, len(l.unread))
		taken, l.unread = l.unread[:n], l.unread[n:]
	})
	return taken, err
}

func (l *library) readByte(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	taken, err := l.take(t, 1)
	if len(taken) == 0 {
		return vm.Int(posix.EOF), err
	}
	return vm.Int(int(taken[0])), nil
}

func (l *library) readBytes(t *vm.Thread, a vm.Args) (vm.Value, error) {
	into, err := glue.Range(t, a, 1)
	if len(into) == 0 {
		return 0, err
	}
	taken, err := l.take(t, len(into))
	if len(taken) == 0 {
		return vm.Int(posix.EOF), err
	}
	into, _ = glue.Range(t, a, 1) // checked above, but the array may have moved
	return vm.Int(copy(into, taken)), nil
}

func (l *library) available(t *vm.Thread, _ vm.Args) (n vm.Value, _ error) {
	t.Blocking(func() {
		if l.reading.TryLock() {
			defer l.reading.Unlock()
			n = vm.Int(len(l.unread))
		}
	})
	return n, nil
}
