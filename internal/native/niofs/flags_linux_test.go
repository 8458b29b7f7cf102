package niofs

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestOpenFlagsOfEitherProcessor(t *testing.T) {
	const shared = unix.O_RDWR | unix.O_CREAT | unix.O_EXCL | unix.O_TRUNC | unix.O_APPEND | unix.O_SYNC | unix.O_DSYNC
	for given, want := range map[int]int{
		0o40000: unix.O_DIRECT, 0o400000: unix.O_NOFOLLOW, // x86-64
		0o200000: unix.O_DIRECT, 0o100000: unix.O_NOFOLLOW, // arm64
		shared: shared, shared | 0o300000: shared | unix.O_DIRECT | unix.O_NOFOLLOW,
	} {
		if got := openFlags(given); got != want {
			t.Errorf("openFlags(%#o) = %#o, want %#o", given, got, want)
		}
	}
}
