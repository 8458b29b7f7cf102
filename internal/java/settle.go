package java

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// oldestRelease is the oldest that javac 25 compiles for.
const oldestRelease = 8

// ParseLevel reads the number of a release, which up to 10 may be written as in 1.8.
func ParseLevel(value string) (level int, ok bool) {
	number, dotted := strings.CutPrefix(value, "1.")
	level, _ = strconv.Atoi(number)
	return level, level >= 1 && level <= classpath.Release && (!dotted || level <= 10) && strconv.Itoa(level) == number
}

// settle works out what the options mean together, and rejects those that conflict.
func (o *commandLine) settle() error {
	if err := o.settleLevels(); err != nil {
		return err
	}
	if option := o.firstOf("--module-source-path", "--upgrade-module-path", "--system", "--module-path", "--add-modules",
		"--add-exports", "--add-opens", "--add-reads", "--limit-modules", "--patch-module"); option != "" && o.Emit.Release == oldestRelease {
		return fmt.Errorf("option %s not allowed with target %d", option, oldestRelease)
	}
	for _, folder := range []string{o.Output, o.given["-s"], o.headers} {
		if info, err := os.Stat(folder); err == nil && !info.IsDir() {
			return fmt.Errorf("not a directory: %s", folder)
		}
	}
	if o.firstOf("--add-opens") != "" {
		o.warn("--add-opens has no effect at compile time")
	}
	if _, known := findCharset(o.Encoding); !known {
		o.ForJDK = "-encoding " + o.Encoding
	}
	switch m := o.Modules; {
	case m.Compile != nil && o.Output == "":
		return errors.New("class output directory must be specified if -m option is used")
	case m.Compile != nil && m.SourcePath == nil:
		return errors.New("module source path must be specified if -m option is used")
	case m.SourcePath != nil && o.SourcePath != nil:
		return errors.New("cannot specify both --source-path and --module-source-path")
	case m.SourcePath != nil && o.Output == "":
		return errors.New("no class output directory specified")
	}
	return nil
}

// firstOf returns the first of some options that was given, or "".
func (o *commandLine) firstOf(options ...string) string {
	for _, option := range options {
		if _, ok := o.given[option]; ok {
			return option
		}
	}
	return ""
}

func (o *commandLine) warn(format string, args ...any) {
	if !slices.Contains(o.Lint, "-options") {
		o.warnings = append(o.warnings, "[options] "+fmt.Sprintf(format, args...))
	}
}

func (o *commandLine) settleLevels() (err error) {
	if release, ok := o.given["--release"]; ok {
		if option := o.firstOf("--source", "--target", "--system", "--upgrade-module-path"); option != "" {
			return fmt.Errorf("option %s cannot be used together with --release", option)
		}
		if o.Level, ok = ParseLevel(release); !ok || o.Level < oldestRelease || strings.Contains(release, ".") {
			return fmt.Errorf("release version %s not supported", release)
		}
		o.Emit.Release, o.LevelAPI = o.Level, true
	} else if err := o.settleSourceAndTarget(); err != nil {
		return err
	}
	const obsolete = "%s value %d is obsolete and will be removed in a future release"
	if o.Level == oldestRelease {
		if o.warn(obsolete, "source", o.Level); o.Emit.Release == oldestRelease {
			o.warn(obsolete, "target", o.Emit.Release)
		}
		o.warn("To suppress warnings about obsolete options, use -Xlint:-options.")
	}
	return nil
}

func (o *commandLine) settleSourceAndTarget() error {
	read := func(what string, level *int) error {
		value, ok := o.given["--"+what]
		if !ok {
			return nil
		}
		if *level, ok = ParseLevel(value); !ok {
			return fmt.Errorf("invalid %s release: %s", what, value)
		} else if *level < oldestRelease {
			return fmt.Errorf("%s option %d is no longer supported. Use %d or later.", strings.ToUpper(what[:1])+what[1:], *level, oldestRelease) //nolint:revive,staticcheck // javac's words
		}
		return nil
	}
	if err := cmp.Or(read("source", &o.Level), read("target", &o.Emit.Release)); err != nil {
		return err
	}
	source, target := o.given["--source"], o.given["--target"]
	if o.Emit.Release < o.Level {
		which := "the specified source release " + source
		if source == "" {
			which = fmt.Sprint("the default source release ", o.Level)
		}
		return fmt.Errorf("specified target release %s is too old for %s\n  --release %[1]s is recommended when compiling code to run on JDK %[1]s", target, which)
	}
	if o.Level < classpath.Release && o.Modules.System == "" {
		what := "location of system modules"
		if o.Level == oldestRelease {
			what = "bootstrap class path"
		}
		o.warn("%s is not set in conjunction with -source %d\n  --release %[2]d also keeps the code to the classes that JDK %[2]d has", what, o.Level)
	}
	return nil
}
