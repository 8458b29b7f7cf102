package host

import "golang.org/x/sys/unix"

// Writer writes to a descriptor. Unlike os.Stdout, it does not end the process when nobody is left to read.
type Writer int

// The process's own streams.
const (
	Stdout Writer = 1
	Stderr Writer = 2
)

func (fd Writer) Write(data []byte) (written int, err error) {
	for written < len(data) {
		n, err := unix.Write(int(fd), data[written:])
		if err != nil && err != unix.EINTR {
			return written, err
		}
		written += max(n, 0)
	}
	return written, nil
}
