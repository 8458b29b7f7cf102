package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// printVersion starts with java's own first line, which build tools parse. Under the name java all three lines have
// java's form, since start scripts count lines and words.
func (c cli) printVersion(opts *options.Options, jdk classpath.JDK, noJDK error) {
	w, version := c.stream(opts.Version), "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	support := ""
	if strings.Contains(jdk.RuntimeVersion, "-LTS") {
		support = " LTS"
	}
	switch {
	case noJDK != nil:
		fmt.Fprintln(w, noJDK)
	case opts.FullVersion && opts.Version == options.Stdout:
		fmt.Fprintf(w, "openjdk %s\n", jdk.RuntimeVersion)
	case opts.FullVersion:
		fmt.Fprintf(w, "openjdk full version %q\n", jdk.RuntimeVersion)
	case opts.Version == options.Stdout:
		fmt.Fprintf(w, "openjdk %s %s%s\n", jdk.Version, jdk.Date, support)
	default:
		fmt.Fprintf(w, "openjdk version %q %s%s\n", jdk.Version, jdk.Date, support)
	}
	switch {
	case opts.FullVersion:
		return
	case noJDK != nil:
	case c.asJava:
		fmt.Fprintf(w, "OpenJDK Runtime Environment (build %s)\nbromo 64-Bit Server VM (build %s)\n", jdk.RuntimeVersion, strings.Trim(version, "()"))
		return
	default:
		fmt.Fprintf(w, "class library %s from %s\n", jdk.RuntimeVersion, jdk.Home)
	}
	fmt.Fprintf(w, "bromo %s (64-Bit, %s/%s, %s)\n", version, runtime.GOOS, runtime.GOARCH, runtime.Version())
}
