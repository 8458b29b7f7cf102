// Package options turns a java command line into typed settings. It does the
// work of both the java launcher and HotSpot's argument parser.
//
// Parse prints nothing and changes nothing. Besides its arguments it reads only
// the files that they name: @argfiles, the folders of class path wildcards, and
// whether Main.java exists. Later options override earlier ones, in the order
// JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, the command line, _JAVA_OPTIONS.
package options

import (
	"io/fs"
	"slices"
)

// Options is a parsed command line.
type Options struct {
	Action Action
	Mode   Mode
	// Main is the class, jar, module[/class] or source file, as typed. For
	// DescribeModule it is the module to describe.
	Main string
	// Args are the arguments that followed Main.
	Args []string

	// Properties are the system properties that the command line sets, each key
	// once: every -D, java.class.path, sun.java.*, jdk.module.* and the like.
	Properties []Property
	// VMArgs are the VM's input arguments, as VM.getRuntimeArguments reports them.
	VMArgs []string
	// Notes are lines for standard error, such as "Picked up JAVA_TOOL_OPTIONS: …".
	Notes []string

	// Version and Help say where to print those texts, if anywhere.
	Version, Help Stream
	// FullVersion asks for the version in one line.
	FullVersion bool
	// ShowSettings is the whole -XshowSettings option, or empty.
	ShowSettings string
	// Offline forbids downloading a JDK.
	Offline bool
	// StandIn, if set, returns the file to execute when the program starts another. No option sets it.
	StandIn func(program string) (string, error)

	// Watched says that a tool follows each method from its first call. No option sets it.
	Watched bool

	// Mounts are read-only files that the VM sees over the system's, by absolute path. No option sets them.
	Mounts map[string]fs.FS

	// BootClassPath holds the folders and jars of -Xbootclasspath/a.
	BootClassPath []string
	// Patches holds the folders and jars of --patch-module, by module.
	Patches       map[string][]string
	EnablePreview bool
	// KeepClasses turns class unloading off.
	KeepClasses bool
	// MaxMetadata bounds the memory of loaded classes, in bytes. Zero is no bound.
	MaxMetadata int64
	Assertions  Assertions
	Verify      Verification

	// Sizes are in bytes; zero leaves the choice to the VM.
	MaxHeap, InitialHeap, Nursery, ThreadStack int64
	// MaxRAMPercentage sizes the heap when MaxHeap does not; zero if not given.
	MaxRAMPercentage float64
	// ActiveProcessors overrides the processor count, if positive.
	ActiveProcessors int
	// HelpfulNullPointers is -XX:+ShowCodeDetailsInExceptionMessages, on by default.
	HelpfulNullPointers bool

	Cache     Cache
	Execution Execution
	Tiers     Tiers
	Log       Log
	Stress    Stress
}

// Action is what the command line asks for.
type Action uint8

// The actions.
const (
	RunMain         Action = iota
	DryRun                 // load the main class, but do not call it
	ListModules            // --list-modules
	DescribeModule         // --describe-module Main
	ValidateModules        // --validate-modules: booting the module system does it
	PrintOnly              // nothing beyond printing Version or Help
	MissingMain            // nothing to run was named: print the usage and fail
)

// Mode says what Main names. The values are those of sun.launcher.LauncherHelper.
type Mode int32

// The modes.
const (
	ModeNone Mode = iota
	ModeClass
	ModeJar
	ModeModule
	ModeSource
)

// Stream names a standard stream. java prints to standard output for
// --version and --help, and to standard error for -version and -help.
type Stream uint8

// The streams.
const (
	Nowhere Stream = iota
	Stdout
	Stderr
)

// Verification says which classes the verifier checks.
type Verification uint8

// The settings of -Xverify.
const (
	VerifyRemote Verification = iota // all but the boot loader's
	VerifyNone
	VerifyAll
)

// Cache says which layers of the cache a run may use and fill.
type Cache uint8

// The settings of --cache.
const (
	CacheAll Cache = iota
	CacheJDK       // only what does not depend on the program
	CacheOff
)

// Execution says when methods are compiled.
type Execution uint8

// The execution modes.
const (
	Mixed       Execution = iota // when hot
	Interpreted                  // never: -Xint
	Compiled                     // before their first call: -Xcomp
)

// Log says which events are printed.
type Log struct{ ClassLoad, ClassUnload, GC, Compilation, Inlining bool }

// Stress says which rare events are made constant.
type Stress struct{ GC, Stack, Deopt, Verify bool }

// Property is a system property.
type Property struct{ Key, Value string }

const sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"

// Entry returns the name to give LauncherHelper.checkAndLoadMain along with
// Mode, and the arguments for the main method that it finds. They differ from
// Main and Args for a source file that is left to the JDK's source launcher.
func (o *Options) Entry() (what string, args []string) {
	if o.Mode == ModeSource {
		return sourceLauncher, append([]string{o.Main}, o.Args...)
	}
	return o.Main, o.Args
}

// Property returns the value that the command line gives a system property.
func (o *Options) Property(key string) (value string, ok bool) {
	if i := o.propertyIndex(key); i >= 0 {
		return o.Properties[i].Value, true
	}
	return "", false
}

// ClassPath returns java.class.path, with wildcards expanded.
func (o *Options) ClassPath() string {
	path, _ := o.Property(classPathKey)
	return path
}

func (o *Options) setProperty(key, value string) {
	if i := o.propertyIndex(key); i >= 0 {
		o.Properties[i].Value = value
		return
	}
	o.Properties = append(o.Properties, Property{key, value})
}

func (o *Options) propertyIndex(key string) int {
	return slices.IndexFunc(o.Properties, func(p Property) bool { return p.Key == key })
}

// EmbeddedDefaults returns the options that every VM in a Go program has.
func EmbeddedDefaults() []string {
	return []string{"-Dstdin.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"}
}
