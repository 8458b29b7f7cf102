package platform

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Overlay replaces whole pages of a Reservation with a file's content. Writes to them stay in the process.
func Overlay(pages []byte, file *os.File, offset int64) error {
	_, err := unix.MmapPtr(int(file.Fd()), offset, unsafe.Pointer(unsafe.SliceData(pages)), uintptr(len(pages)),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err
}
