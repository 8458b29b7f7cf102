package posix

import (
	"os"
	"strconv"
	"strings"
)

// User returns the name and home folder that /etc/passwd gives a user, if any. It may block.
// Package os/user would make them up from the environment, for a process whose own user is not listed.
func User(id uint32) (name, home string) {
	users, _ := os.ReadFile("/etc/passwd") // without it no user has a name
	return findUser(string(users), id)
}

// UserName is User for the name alone.
func UserName(id uint32) string {
	name, _ := User(id)
	return name
}

func findUser(users string, id uint32) (name, home string) {
	number := strconv.FormatUint(uint64(id), 10)
	for line := range strings.Lines(users) {
		if fields := strings.Split(line, ":"); len(fields) == 7 && fields[2] == number {
			return fields[0], fields[5]
		}
	}
	return "", ""
}
