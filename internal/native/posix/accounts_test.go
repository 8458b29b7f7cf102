package posix

import (
	"strings"
	"testing"
)

func TestFindUser(t *testing.T) {
	users := strings.Join([]string{"damaged:x:7", "root:x:0:0::/root:/bin/sh", "ada:x:7:7:Ada:/home/ada:/bin/sh"}, "\n")
	if name, home := findUser(users, 7); name != "ada" || home != "/home/ada" {
		t.Errorf("got %q and %q", name, home)
	}
	if name, _ := findUser(users, 8); name != "" {
		t.Errorf("found %q", name)
	}
}
