package nioch

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) mapFile(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const readOnly, private = 0, 2
	fd, offset, size, synchronous := posix.Descriptor(t, a.Ref(0)), a.Long(2), a.Long(3), a.Bool(4)
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch a.Int(1) {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	address, err := posix.Call(t, func() (int64, error) { return n.host.Map(fd, offset, size, protection, flags) })
	switch {
	case err == unix.ENOMEM:
		return 0, vm.Errorf(vm.OutOfMemoryError, "Map failed")
	case err == unix.EOPNOTSUPP && synchronous:
		return 0, vm.Errorf(posix.IOException, "map with mode MAP_SYNC unsupported")
	}
	return vm.Long(address), posix.IOFailure(err)
}

func (n natives) unmapFile(t *vm.Thread, a vm.Args) (vm.Value, error) {
	address, size := a.Long(0), a.Long(1)
	return 0, posix.IOFailure(posix.Do(t, func() error { return n.host.Unmap(address, size) }))
}

func mappedMemory() vm.Natives {
	// onPages makes a method of a call on the range at arguments i and i+1.
	onPages := func(i int, call func([]byte, int) error, option int, failure string) vm.NativeFunc {
		return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			pages := host.Bytes(a.Long(i), int(a.Long(i+1)))
			if err := posix.Do(t, func() error { return call(pages, option) }); err != nil {
				return 0, vm.Errorf(posix.IOException, "%s (%s failed)", posix.Strerror(err), failure)
			}
			return 0, nil
		}
	}
	return vm.Natives{
		"registerNatives": glue.Nothing,
		"isLoaded0":       isLoaded,
		"load0":           onPages(0, unix.Madvise, unix.MADV_WILLNEED, "madvise with advise MADV_WILLNEED"),
		"unload0":         onPages(0, unix.Madvise, unix.MADV_DONTNEED, "madvise with advise MADV_DONTNEED"),
		"force0":          onPages(1, unix.Msync, unix.MS_SYNC, "msync with parameter MS_SYNC"),
	}
}

func isLoaded(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	resident := make([]byte, a.Long(2))
	_, err := posix.Result(unix.Syscall(unix.SYS_MINCORE, uintptr(a.Long(0)), uintptr(a.Long(1)), uintptr(unsafe.Pointer(unsafe.SliceData(resident)))))
	return vm.Bool(!slices.ContainsFunc(resident, func(page byte) bool { return page&1 == 0 })), posix.IOFailure(err)
}
