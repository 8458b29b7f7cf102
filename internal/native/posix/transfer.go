package posix

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Outcome makes the result of a dispatcher's method out of its system call's.
type Outcome func(n int, err error, reading bool) (vm.Value, error)

// Transfers returns the methods read0, readv0, write0 and writev0 of a dispatcher, which result finishes.
func Transfers(h *host.Host, result Outcome) vm.Natives {
	return vm.Natives{
		"read0": reader(h, unix.SYS_READ, result), "readv0": reader(h, unix.SYS_READV, result),
		"write0": func(t *vm.Thread, a vm.Args) (_ vm.Value, err error) {
			fd, address, out := Descriptor(t, a.Ref(0)), int(a.Long(1)), Output{Size: int(a.Int(2))}
			for attempts := Attempting(h, t, fd, host.Writing); attempts.Again(&err); {
				err = out.Add(Result(attempts.system()(unix.SYS_WRITE, uintptr(fd), uintptr(address+out.Sent), uintptr(out.Size-out.Sent))))
			}
			n, err := out.Result(err)
			return result(n, err, false)
		},
		"writev0": func(t *vm.Thread, a vm.Args) (_ vm.Value, err error) {
			fd, left := Descriptor(t, a.Ref(0)), vectors(unsafe.Slice((*vector)(host.Pointer(a.Long(1))), a.Int(2)))
			out := Output{Size: left.size()}
			for attempts := Attempting(h, t, fd, host.Writing); attempts.Again(&err); {
				n, failure := Result(attempts.system()(unix.SYS_WRITEV, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(left))), uintptr(len(left))))
				left, err = left.after(n), out.Add(n, failure)
			}
			n, err := out.Result(err)
			return result(n, err, false)
		},
	}
}

//go:noinline
func reader(h *host.Host, call uintptr, result Outcome) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (_ vm.Value, err error) {
		fd, address, count, n := Descriptor(t, a.Ref(0)), uintptr(a.Long(1)), uintptr(a.Int(2)), 0
		for attempts := Attempting(h, t, fd, host.Reading); attempts.Again(&err); {
			n, err = Result(attempts.system()(call, uintptr(fd), address, count))
		}
		return result(n, err, true)
	}
}

// system returns the way to make a system call on native memory. Go's scheduler is not told of one that cannot block,
// since it would hand the processor to another thread whenever one took 20 µs.
func (a *Attempts) system() func(call, a1, a2, a3 uintptr) (r1, r2 uintptr, err unix.Errno) {
	if a.pollable != nil {
		return syscall.RawSyscall
	}
	return syscall.Syscall
}

// vector is a struct iovec. The library fills in its array of them afresh for each call.
type vector struct{ address, size int }

type vectors []vector

// Buffers returns the pieces of native memory that arguments i and i+1 name: an array of struct iovec, and its length.
func Buffers(a vm.Args, i int) (buffers [][]byte) {
	for _, v := range unsafe.Slice((*vector)(host.Pointer(a.Long(i))), a.Int(i+1)) {
		buffers = append(buffers, host.Bytes(int64(v.address), v.size))
	}
	return buffers
}

func (all vectors) size() (total int) {
	for _, v := range all {
		total += v.size
	}
	return total
}

// after drops the first n bytes.
func (all vectors) after(n int) vectors {
	for ; n > 0; all = all[1:] {
		if n < all[0].size {
			all[0] = vector{all[0].address + n, all[0].size - n}
			break
		}
		n -= all[0].size
	}
	return all
}
