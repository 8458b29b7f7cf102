package classpath

import (
	"os"
	"syscall"
	"unsafe"
)

func mapOpen(file *os.File, size int) ([]byte, error) {
	mapping, err := syscall.CreateFileMapping(syscall.Handle(file.Fd()), nil, syscall.PAGE_READONLY, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.CloseHandle(mapping) }() // the view keeps it
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_READ, 0, 0, uintptr(size))
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

func unmap(data []byte) error { return syscall.UnmapViewOfFile(uintptr(unsafe.Pointer(&data[0]))) }
