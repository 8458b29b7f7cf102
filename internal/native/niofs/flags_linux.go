package niofs

import "golang.org/x/sys/unix"

// These two flags of open differ between x86-64 and arm64, and a class library has those of the processor that it was
// built for. It never passes O_DIRECTORY or O_LARGEFILE, which have the other processor's bits, so either bit tells.
const (
	anyDirect   = 0x4000 | 0x10000
	anyNoFollow = 0x20000 | 0x8000
)

// openFlags turns the class library's flags into this kernel's.
func openFlags(given int) int {
	flags := given &^ (anyDirect | anyNoFollow)
	if given&anyDirect != 0 {
		flags |= unix.O_DIRECT
	}
	if given&anyNoFollow != 0 {
		flags |= unix.O_NOFOLLOW
	}
	return flags
}
