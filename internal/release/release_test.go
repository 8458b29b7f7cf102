package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/bundle/cross"
)

// shell runs a script, and returns what it prints.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return string(text)
}

// TestRelease releases a tiny stand-in for bromo, and takes a target's runtime from that.
func TestRelease(t *testing.T) {
	checkout, first, second := t.TempDir(), t.TempDir(), t.TempDir()
	shell(t, checkout, `mkdir -p cmd/bromo docs
		printf 'module github.com/bromo-vm/bromo\ngo 1.26\n' >go.mod
		echo 'package main; func main() {}' >cmd/bromo/main.go
		echo terms >LICENSE; echo page >docs/page.md; echo secret >docs/ignored; echo ignored >.gitignore
		git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm Start; git tag v1.2.3`)
	for _, folder := range []string{first, second} {
		if err := release(checkout, folder, io.Discard); err != nil {
			t.Fatal(err)
		}
		shell(t, checkout, "touch docs/page.md")
	}
	const archive = "bromo-v1.2.3-linux-arm64.tar.gz"
	got := shell(t, first, "sha256sum --quiet -c "+filepath.Join(second, checksumsFile)+"; tar -xzf "+archive+` --strip-components=1
		find bin share -type f | LC_ALL=C sort; test -x bin/bromo; grep -c '^==== Go: LICENSE' share/doc/bromo/NOTICES
		head -c 100000 `+archive+" >cut.tar.gz")
	if want := `bin/bromo
share/bash-completion/completions/bromo
share/doc/bromo/LICENSE
share/doc/bromo/NOTICES
share/doc/bromo/docs/page.md
share/fish/vendor_completions.d/bromo.fish
share/zsh/site-functions/_bromo
1
`; got != want {
		t.Errorf("the archive holds:\n%s", got)
	}

	t.Chdir(first)
	for _, test := range []struct{ from, own, problem string }{
		{archive, "v1.2.3", ""},
		{"bin/bromo", "v1.2.3", ""},
		{checkout, "v1.2.3", ""},
		{archive, "v1.2.4", "has version v1.2.3, and this bromo is v1.2.4\n--target-runtime takes the release archive bromo-v1.2.4-linux-arm64.tar.gz"},
		{"bromo-v1.2.3-linux-amd64.tar.gz", "v1.2.3", "is for linux/amd64"},
		{"cut.tar.gz", "v1.2.3", "not a sound release archive"},
		{checksumsFile, "v1.2.3", "is neither bromo nor a release archive"},
		{"share", "v1.2.3", "does not hold bromo's source"},
		{"absent", "v1.2.3", "no such file"},
	} {
		request := cross.Request{Processor: "arm64", From: test.from, Own: debug.Module{Version: test.own}, Progress: t.Logf, Warn: t.Errorf}
		executable, err := request.Runtime()
		if want, _ := os.ReadFile("bin/bromo"); test.problem == "" && string(executable) != string(want) {
			t.Errorf("%s gives another runtime: %v", test.from, err)
		} else if test.problem != "" && (err == nil || !strings.Contains(err.Error(), test.problem)) {
			t.Errorf("%s: got %v, want %q", test.from, err, test.problem)
		}
	}

	shell(t, checkout, "echo change >>docs/page.md")
	if err := release(checkout, t.TempDir(), io.Discard); err == nil || !strings.Contains(err.Error(), "changes committed") {
		t.Errorf("with a change that is not committed: %v", err)
	}
}
