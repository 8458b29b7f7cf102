package java

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

// Options say what to compile, and how. Start from NewOptions or ParseOptions.
type Options struct {
	Files   []string
	Sources []Source // compiled before the files
	// Classes come before the class path.
	Classes modules.Memory
	// PatchModule is the JDK's module that Sources are part of, if any.
	PatchModule string

	Output     string // -d; if empty, each class goes beside its source
	ClassPath  []string
	SourcePath []string
	Modules    ModuleOptions
	Encoding   string
	Level      int  // of the language; Emit has that of the class files
	LevelAPI   bool // --release: the class library is that of Level too
	Emit       emit.Options

	PreferSource bool // a source file hides a class file, even a newer one
	OnlyNamed    bool // sources that are found by searching give only their declarations

	NoWarn, Werror         bool
	MaxErrors, MaxWarnings int
	Lint                   []string // the keys of -Xlint, in order
	Help, Version          bool

	// ForJDK is an option that only the JDK's compiler has, or "". VMOptions are those of -J, which it runs with.
	ForJDK    string
	VMOptions []string

	headers  string          // -h
	warnings []string        // about the options themselves
	command  bool            // there is a command line to hand to the JDK's compiler
	archives *modules.Opener // if set, it outlives the compilation
}

// ModuleOptions are javac's options for modules.
type ModuleOptions struct {
	Path, UpgradePath []string
	SourcePath        []string // the values of --module-source-path
	System            string
	Compile           []string // --module
	Add, Limit        []string
	AddExports        map[string][]modules.Export
	AddReads          map[string][]string
	Patches           map[string][]string
}

// NewOptions returns javac's defaults, with an empty class path.
func NewOptions() *Options {
	return &Options{
		MaxErrors: 100, MaxWarnings: 100, Level: classpath.Release,
		Emit: emit.Options{Release: classpath.Release, Lines: true, Source: true},
		Modules: ModuleOptions{
			AddExports: map[string][]modules.Export{}, AddReads: map[string][]string{}, Patches: map[string][]string{},
		},
	}
}
