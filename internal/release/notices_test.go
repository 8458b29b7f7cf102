package main

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the notices that executables carry")

// Headings are not compared, since the packages of Go's own library differ between its versions.
func TestExecutablesCarryEveryNotice(t *testing.T) {
	const file = "../bundle/notices.txt"
	for _, processor := range []string{"arm64", "amd64"} {
		current, err := notices("../..", processor)
		if err == nil && *update {
			err = os.WriteFile(file, current, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		carried, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range regexp.MustCompile(`(?m)^==== \S+: .*`).Split(string(current), -1) {
			if !strings.Contains(string(carried), text) {
				t.Errorf("%s lacks %.80q; run this test with -update", file, text)
			}
		}
	}
}
