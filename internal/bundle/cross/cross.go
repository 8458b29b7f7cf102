// Package cross obtains the runtime of an executable for another processor: this same bromo, built for that one.
//
// It must be the same, because an image holds bromo's records and calls its stubs. So every runtime is checked
// against this bromo's version, wherever it came from.
package cross

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
)

const (
	module  = "github.com/bromo-vm/bromo"
	command = module + "/cmd/bromo"
)

// Request says which runtime is wanted.
type Request struct {
	// Processor is a value of GOARCH.
	Processor string
	// From is a release archive, the bromo from one, or a folder of bromo's source. If it is empty, Go builds the runtime
	// from the source that this bromo came from.
	From string
	// Own is this bromo's version.
	Own debug.Module
	// Progress and Warn each take a line.
	Progress, Warn func(format string, args ...any)
}

// Runtime returns the content of an executable.
func (r Request) Runtime() (executable []byte, err error) {
	source := r.From
	if source == "" {
		source = r.ownCheckout()
	}
	info, err := os.Stat(source)
	switch {
	case source == "":
		executable, err = r.buildModule()
		source = "the module " + module
	case err != nil:
	case info.IsDir():
		executable, err = r.buildCheckout(source)
	default:
		executable, err = readExecutable(source)
	}
	if err == nil {
		err = r.check(executable, source)
	}
	if err != nil {
		return nil, fmt.Errorf("the runtime for linux/%s is missing: %w\n%s", r.Processor, err, r.advice())
	}
	return executable, nil
}

func (r Request) advice() string {
	if !IsExact(r.Own.Version) {
		return "With Go installed, --target-runtime takes the folder of this bromo's source."
	}
	return fmt.Sprintf("--target-runtime takes the release archive %s, or with Go installed a folder of that version's source.",
		ArchiveName(r.Own.Version, r.Processor))
}

// IsExact reports whether a version names one state of the source.
func IsExact(version string) bool {
	return strings.HasPrefix(version, "v") && !strings.HasSuffix(version, "+dirty")
}

func (r Request) check(executable []byte, source string) error {
	info, err := buildinfo.Read(bytes.NewReader(executable))
	if err != nil || info.Path != command {
		return errors.New(source + " is neither bromo nor a release archive of it")
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	switch {
	case settings["GOOS"] != "linux" || settings["GOARCH"] != r.Processor:
		return fmt.Errorf("%s is for %s/%s", source, settings["GOOS"], settings["GOARCH"])
	case !IsExact(r.Own.Version):
		r.Warn("this bromo has no exact version, so the executable works only if bromo was built from the same source as %s", source)
	case info.Main.Version != r.Own.Version:
		return fmt.Errorf("%s has version %s, and this bromo is %s", source, info.Main.Version, r.Own.Version)
	}
	return nil
}
