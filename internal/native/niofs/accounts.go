package niofs

import (
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// accounts returns the look-ups of users and groups. With no C library to ask, they know
// only /etc/passwd and /etc/group.
func accounts() vm.Natives {
	return vm.Natives{
		"getpwuid": returningBytes(func(a arguments) (string, error) {
			if name := posix.UserName(a.mode(0)); name != "" {
				return name, nil
			}
			return "", unix.ENOENT
		}),
		"getgrgid": returningBytes(func(a arguments) (string, error) {
			if found, err := user.LookupGroupId(strconv.FormatUint(uint64(a.mode(0)), 10)); err == nil {
				return found.Name, nil
			}
			return "", unix.ENOENT
		}),
		"getpwnam0": returningInt(func(a arguments) (int, error) {
			if found, err := user.Lookup(a.text(0)); err == nil {
				return strconv.Atoi(found.Uid)
			}
			return -1, nil
		}),
		"getgrnam0": returningInt(func(a arguments) (int, error) {
			if found, err := user.LookupGroup(a.text(0)); err == nil {
				return strconv.Atoi(found.Gid)
			}
			return -1, nil
		}),
	}
}
