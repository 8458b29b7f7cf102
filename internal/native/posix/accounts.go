package posix

import (
	"os/user"
	"strconv"
)

// UserName returns the name that /etc/passwd gives a user, or "". It may block.
func UserName(id uint32) string {
	if found, err := user.LookupId(strconv.FormatUint(uint64(id), 10)); err == nil {
		return found.Username
	}
	return ""
}
