package guest

import (
	"errors"
	"io"
	"maps"
	"reflect"
	"sync"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// standardStreams stand in for descriptors 0, 1 and 2.
type standardStreams struct {
	m    *Machine
	in   *Source
	sink [3]*Sink
	// out is for the VM's own messages, which do not wait for their turn: the world may be stopped.
	out [3]io.Writer
}

func newStandardStreams(m *Machine) *standardStreams {
	s := &standardStreams{m: m, in: NewSource(m.config.Stdin)}
	s.in.alwaysAside = true
	stdout, stderr := m.config.Stdout, m.config.Stderr
	s.out[1], s.out[2] = &serialWriter{writer: stdout}, &serialWriter{writer: stderr}
	if reflect.ValueOf(stdout).Comparable() && stdout == stderr {
		s.out[2] = s.out[1]
	}
	for fd, w := range [...]io.Writer{1: stdout, 2: stderr} {
		s.sink[fd] = NewSink(w)
		s.sink[fd].writer = s.out[fd]
	}
	return s
}

type serialWriter struct {
	lock   sync.Mutex
	writer io.Writer
}

func (w *serialWriter) Write(data []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.writer.Write(data)
}

func (s *standardStreams) wrap(jdk vm.Library) vm.Library { return library{jdk, s} }

// library is the class library, less its reach into the process's standard streams, terminal and signals.
type library struct {
	vm.Library
	*standardStreams
}

func (l library) Natives(class string) vm.Natives {
	natives := l.Library.Natives(class)
	switch class {
	case "java/io/FileInputStream":
		l.divert(natives, map[string]streamFunc{"read0": l.in.ReadOne, "readBytes": l.in.ReadRange, "available0": l.in.Available,
			"isRegularFile0": func(*Thread, vm.Args) (vm.Value, error) { return vm.Bool(false), nil }}, 0, descriptorOfStream)
	case "java/io/FileOutputStream":
		for fd := 1; fd <= 2; fd++ {
			l.divert(natives, map[string]streamFunc{"write": l.sink[fd].WriteOne, "writeBytes": l.sink[fd].WriteRange}, fd, descriptorOfStream)
		}
	case "sun/nio/ch/UnixFileDispatcherImpl":
		l.divert(natives, map[string]streamFunc{"read0": l.in.readMemory, "readv0": l.in.readFirstVector}, 0, descriptorOfChannel)
		for fd := 1; fd <= 2; fd++ {
			l.divert(natives, map[string]streamFunc{"write0": l.sink[fd].writeMemory, "writev0": l.sink[fd].writeVectors}, fd, descriptorOfChannel)
		}
	case "sun/nio/ch/FileDispatcherImpl":
		for _, name := range []string{"transferTo0", "transferFrom0"} {
			natives[name] = sparingStandard(natives[name])
		}
	case "java/io/Console":
		natives["ttyStatus"] = glue.Nothing
	case "sun/nio/ch/InheritedChannel":
		natives["soType0"] = glue.Constant(vm.Int(-1))
	case "jdk/internal/misc/Signal":
		maps.Copy(natives, vm.Natives{"handle0": glue.Constant(vm.Long(host.SignalIgnored)), "raise0": glue.Nothing})
	}
	return natives
}

type streamFunc func(*Thread, vm.Args) (vm.Value, error)

func descriptorOfStream(t *vm.Thread, a vm.Args) heap.Ref { return t.VM.GetRef(a.Ref(0), "fd") }

func descriptorOfChannel(_ *vm.Thread, a vm.Args) heap.Ref { return a.Ref(0) }

// divert has other functions serve some natives, for one descriptor.
func (l library) divert(natives vm.Natives, others map[string]streamFunc, fd int, descriptor func(*vm.Thread, vm.Args) heap.Ref) {
	for name, other := range others {
		original := natives[name]
		natives[name] = func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if posix.Descriptor(t, descriptor(t, a)) != fd {
				return original(t, a)
			}
			result, err := other(l.m.ThreadOf(t), a)
			if failure, ok := errors.AsType[*StreamError](err); ok && l.m.Loader == nil { // it is still booting
				err = vm.Errorf(posix.IOException, "a standard stream has failed")
			} else if ok {
				err = l.m.config.Throw(l.m.ThreadOf(t), failure)
			}
			return result, err
		}
	}
}

// sparingStandard has the library copy by itself, where the system would do it between descriptors.
func sparingStandard(transfer vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		for i := range a.Method().Signature().References() {
			if uint(posix.Descriptor(t, a.Ref(i))) <= 2 {
				return vm.Long(posix.UnsupportedCase), nil
			}
		}
		return transfer(t, a)
	}
}

func (s *Source) readMemory(t *Thread, a vm.Args) (vm.Value, error) {
	return s.readInto(t, posix.Buffer(a, 1))
}

func (s *Source) readFirstVector(t *Thread, a vm.Args) (vm.Value, error) {
	return s.readInto(t, posix.Buffers(a, 1)[0])
}

func (s *Source) readInto(t *Thread, into []byte) (vm.Value, error) {
	n, err := s.read(t, len(into), func(got []byte) { copy(into, got) })
	return vm.Long(n), err
}

func (s *Sink) writeMemory(t *Thread, a vm.Args) (vm.Value, error) {
	return s.writeAll(t, posix.Buffer(a, 1))
}

func (s *Sink) writeVectors(t *Thread, a vm.Args) (vm.Value, error) {
	return s.writeAll(t, posix.Buffers(a, 1)...)
}

func (s *Sink) writeAll(t *Thread, parts ...[]byte) (_ vm.Value, err error) {
	total := 0
	for _, part := range parts {
		for at := 0; at < len(part) && err == nil; at += chunkSize {
			err = s.write(t, len(part)-at, func(buffer []byte) { copy(buffer, part[at:]) })
		}
		total += len(part)
	}
	return vm.Long(total), err
}
