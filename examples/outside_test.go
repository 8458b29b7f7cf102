// Package examples_test builds and runs the examples as a user would.
package examples_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/bromo-vm/bromo"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, text)
	}
	return string(text)
}

// newModule copies the examples to a module that finds bromo in this checkout, and needs no network.
func newModule(t *testing.T) (folder string) {
	checkout, err := filepath.Abs("..")
	check(t, err)
	folder = filepath.Join(t.TempDir(), "my module")
	for _, name := range []string{"hello", "callback", "search", "standalone"} {
		check(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(name)))
	}
	for from, to := range map[string]string{"../go.mod": "go.mod", "../go.sum": "go.sum", "search/index.go": "search/index.go"} {
		text, err := os.ReadFile(from)
		check(t, err)
		own := strings.NewReplacer("module "+module, "module example.com/outside", module+"/examples", "example.com/outside")
		check(t, os.WriteFile(filepath.Join(folder, to), []byte(own.Replace(string(text))), 0o666))
	}
	output(t, goCommand(folder, "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+checkout))
	return folder
}

func goCommand(folder string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Dir, command.Env = folder, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off", "GOWORK=off")
	return command
}

func TestAModuleOutsideTheCheckout(t *testing.T) {
	t.Setenv("BROMO_CACHE", t.TempDir())
	folder := newModule(t)
	output(t, goCommand(folder, "generate", "-tags", "packed", "./standalone"))
	output(t, goCommand(folder, "build", "-tags", "packed", "-ldflags", "-s -w", "-o", "bin/", "./..."))
	check(t, os.Remove(filepath.Join(folder, "standalone", "java.pack")))
	bin := filepath.Join(folder, "bin")

	for name, want := range map[string]string{"hello": "Hello from Java 25\n", "callback": "[ash crater volcano]\n"} {
		if got := output(t, exec.Command(filepath.Join(bin, name))); !strings.HasPrefix(got, want) {
			t.Errorf("%s printed %q, want %q first", name, got, want)
		}
	}
	t.Run("standalone", func(t *testing.T) {
		empty := t.TempDir()
		command := exec.Command(filepath.Join(bin, "standalone"))
		command.Dir, command.Env = empty, []string{"HOME=" + empty, "BROMO_JDK=" + empty} // which ends any search for a JDK
		if got := output(t, command); got != "Der Bromo ist 2.329 Meter hoch.\n" {
			t.Errorf("it printed %q", got)
		}
		if left, _ := os.ReadDir(empty); len(left) != 0 {
			t.Errorf("it left %v", left)
		}
	})
	t.Run("search", func(t *testing.T) { search(t, filepath.Join(bin, "search")) })
}

func search(t *testing.T, program string) {
	if _, err := os.Stat("/usr/share/java/lucene-core-8.7.0.jar"); err != nil {
		t.Skipf("install Debian's liblucene8-java: %v", err)
	}
	command := exec.CommandContext(t.Context(), program, "-port", "0", "quip")
	command.Stderr = os.Stderr
	printed, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	address, err := bufio.NewReader(printed).ReadString('\n')
	check(t, err)
	response, err := http.Get(strings.TrimSpace(address) + "name:hello.qs")
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	if body, err := io.ReadAll(response.Body); err != nil || !strings.HasPrefix(string(body), `[{"name":"hello.qs","score":`) {
		t.Errorf("it answered %q, %v", body, err)
	}
	check(t, command.Process.Signal(os.Interrupt))
	check(t, command.Wait())
}
