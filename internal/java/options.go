package java

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Options say what to compile, and how. Start from NewOptions or ParseOptions.
type Options struct {
	Files   []string
	Sources []Source // compiled before the files
	// Classes are class files in memory, by binary name in internal form. They come before the class path.
	Classes map[string][]byte

	Output      string // -d; if empty, each class goes beside its source
	ClassPath   []string
	SourcePath  []string
	PatchModule string // the JDK module that the sources belong to
	PatchPath   []string
	Encoding    string
	Emit        emit.Options

	PreferSource bool // a source file hides a class file, even a newer one
	OnlyNamed    bool // sources that are found by searching give only their declarations

	NoWarn, Werror bool
	MaxErrors      int
	Help, Version  bool
}

// NewOptions returns javac's defaults, with an empty class path.
func NewOptions() *Options {
	return &Options{MaxErrors: 100, Emit: emit.Options{Release: classpath.Release, Lines: true, Source: true}}
}

// oldestRelease is the first with nestmates, which spare the compiler access methods for private members.
const oldestRelease = 11

// ParseOptions reads javac's arguments. Its errors are worded as javac's are.
func ParseOptions(args []string, getenv func(string) string) (*Options, error) {
	args, err := options.ExpandArgFiles(args)
	if err != nil {
		return nil, err
	}
	o := NewOptions()
	o.ClassPath = classpath.Split(getenv("CLASSPATH"))
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, joined := arg, "", false
		if strings.HasPrefix(arg, "--") {
			name, value, joined = strings.Cut(arg, "=")
		}
		set := o.valueOption(name)
		switch {
		case set == nil:
			err = o.plainArgument(arg)
		case joined:
			err = set(value)
		case len(args) == 0:
			err = fmt.Errorf("%s requires an argument", arg)
		default:
			err, args = set(args[0]), args[1:]
		}
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

// valueOption returns the setter of an option that takes a value, or nil.
func (o *Options) valueOption(name string) func(value string) error {
	switch name {
	case "-d":
		return func(v string) error { o.Output = v; return nil }
	case "-cp", "-classpath", "--class-path":
		return func(v string) error { o.ClassPath = classpath.Split(v); return nil }
	case "-sourcepath", "--source-path":
		return func(v string) error { o.SourcePath = classpath.Split(v); return nil }
	case "-encoding":
		return func(v string) error { o.Encoding = v; return nil }
	case "--release", "-target", "--target":
		return o.setRelease
	case "--patch-module":
		return o.setPatch
	case "-Xmaxerrs":
		return func(v string) error {
			if n, err := strconv.Atoi(v); err == nil && n > 0 {
				o.MaxErrors = n
			}
			return nil
		}
	case "-source", "--source", "-s", "-Xmaxwarns", "--add-modules":
		return func(string) error { return nil }
	case "-p", "--module-path", "--module-source-path", "--upgrade-module-path", "--system", "--limit-modules",
		"--add-exports", "--add-reads", "-m", "--module", "--module-version", "-bootclasspath", "--boot-class-path", "-h",
		"-processor", "-processorpath", "--processor-path", "--processor-module-path":
		return func(string) error { return unsupported(name) }
	}
	return nil
}

func unsupported(option string) error { return fmt.Errorf("%s is not supported yet", option) }

func (o *Options) setRelease(value string) error {
	n, err := ParseLevel(value)
	if err != nil || n < oldestRelease {
		return fmt.Errorf("release version %s not supported", value)
	}
	o.Emit.Release = n
	return nil
}

// ParseLevel reads the number of a release, which up to 10 may be written as in 1.8.
func ParseLevel(value string) (int, error) {
	number, dotted := strings.CutPrefix(value, "1.")
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > classpath.Release || dotted && n > 10 {
		return 0, fmt.Errorf("invalid release: %s", value)
	}
	return n, nil
}

func (o *Options) setPatch(value string) error {
	module, path, ok := strings.Cut(value, "=")
	if !ok {
		return fmt.Errorf("bad value for --patch-module option: '%s'", value)
	}
	if o.PatchModule != "" {
		return unsupported("a second --patch-module")
	}
	o.PatchModule, o.PatchPath = module, classpath.Split(path)
	return nil
}

func (o *Options) plainArgument(arg string) error {
	switch name, value, _ := strings.Cut(arg, ":"); {
	case arg == "-g":
		o.Emit.Lines, o.Emit.Vars, o.Emit.Source = true, true, true
	case name == "-g":
		return o.setDebug(value)
	case arg == "-parameters":
		o.Emit.Parameters = true
	case arg == "-nowarn", arg == "-Xlint:none":
		o.NoWarn = true
	case arg == "-Werror":
		o.Werror = true
	case arg == "-XDstringConcat=inline":
		o.Emit.InlineConcat = true
	case arg == "--help", arg == "-help", arg == "-?":
		o.Help = true
	case arg == "--version", arg == "-version":
		o.Version = true
	case arg == "--enable-preview", name == "-Xplugin", name == "-proc" && value != "none":
		return unsupported(arg)
	case name == "-proc", name == "-Xlint", name == "-Xdiags", name == "-implicit", name == "-Xdoclint", arg == "-deprecation",
		strings.HasPrefix(arg, "-XD"), strings.HasPrefix(arg, "-J"):
	case strings.HasSuffix(arg, ".java"):
		o.Files = append(o.Files, arg)
	default:
		return fmt.Errorf("invalid flag: %s", arg)
	}
	return nil
}

func (o *Options) setDebug(parts string) error {
	o.Emit.Lines, o.Emit.Vars, o.Emit.Source = false, false, false
	for part := range strings.SplitSeq(parts, ",") {
		switch part {
		case "lines":
			o.Emit.Lines = true
		case "vars":
			o.Emit.Vars = true
		case "source":
			o.Emit.Source = true
		case "none":
		default:
			return fmt.Errorf("invalid flag: -g:%s", parts)
		}
	}
	return nil
}
