package cross

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ownCheckout returns the folder of source that this bromo was built in or lies in, or "".
func (r Request) ownCheckout() string {
	if r.Own.Sum != "" { // Go fetched it as a module
		return ""
	}
	_, compiledFrom, _, _ := runtime.Caller(0)
	executable, _ := os.Executable() // without it, the first alone decides
	for _, path := range []string{compiledFrom, executable} {
		for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
			if isCheckout(path) {
				return path
			}
		}
	}
	return ""
}

func isCheckout(folder string) bool {
	text, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
	words := strings.Fields(string(text))
	return len(words) >= 2 && words[0] == "module" && words[1] == module
}

func (r Request) buildCheckout(folder string) ([]byte, error) {
	if !isCheckout(folder) {
		return nil, fmt.Errorf("the folder %s does not hold bromo's source", folder)
	}
	r.Progress("Building the runtime for linux/%s with Go, from %s", r.Processor, folder)
	return Build(folder, r.Processor)
}

// buildModule has Go fetch this version, as a requirement of a module that has nothing else.
func (r Request) buildModule() (executable []byte, err error) {
	if !IsExact(r.Own.Version) {
		return nil, errors.New("this bromo has no exact version, and does not know where its source is")
	}
	r.Progress("Building the runtime for linux/%s with Go, from %s@%s", r.Processor, module, r.Own.Version)
	folder, err := os.MkdirTemp("", "bromo-module-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), fmt.Appendf(nil, "module target\nrequire %s %s\n", module, r.Own.Version), 0o600); err != nil {
		return nil, err
	}
	return Build(folder, r.Processor, "-mod=mod")
}

// Build has Go build bromo in a folder, for any Linux machine with the processor. The result depends on the source and
// on Go's version alone.
func Build(folder, processor string, flags ...string) (executable []byte, err error) {
	// Ctrl-C must not leave the output behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "bromo-runtime-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	output := filepath.Join(scratch, "bromo")
	build := exec.CommandContext(ctx, "go", slices.Concat([]string{"build", "-trimpath", "-ldflags=-s -w", "-o", output}, flags, []string{command})...)
	build.Dir, build.Env = folder, Environment(processor)
	if said, err := build.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("there is no go in PATH to build it")
	} else if err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, bytes.TrimSpace(said))
	}
	return os.ReadFile(output)
}

// Environment is this process's, but for the settings of Go that shape an executable.
func Environment(processor string) []string {
	return append(os.Environ(), "GOOS=linux", "GOARCH="+processor, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-buildvcs=auto")
}
