package java

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// commandLine is Options while they are being read.
type commandLine struct {
	*Options
	given        map[string]string // the last value of each option that has one, by its long name
	processing   string            // an argument that asks for annotation processing
	neverProcess bool
}

// ParseOptions reads javac's arguments. Its errors are worded as javac's are. If it sets ForJDK,
// it may have left mistakes for that compiler to find.
func ParseOptions(args []string, getenv func(string) string) (*Options, error) {
	args, err := options.ExpandArgFiles(args)
	if err != nil {
		return nil, err
	}
	o := &commandLine{Options: NewOptions(), given: map[string]string{}}
	o.ClassPath = classpath.Split(getenv("CLASSPATH"))
	for len(args) > 0 && err == nil {
		arg := args[0]
		args = args[1:]
		name, value, joined := arg, "", false
		if strings.HasPrefix(arg, "--") {
			name, value, joined = strings.Cut(arg, "=")
		}
		name = longName(name)
		switch set := o.valueOption(name); {
		case set == nil:
			err = o.plainArgument(arg)
		case !joined && len(args) == 0:
			err = fmt.Errorf("%s requires an argument", arg)
		default:
			if !joined {
				value, args = args[0], args[1:]
			}
			o.given[name], err = value, set(value)
		}
	}
	// Since Java 23, processors run only when an option asks for them.
	if o.processing != "" && !o.neverProcess {
		o.ForJDK = o.processing
	}
	if err == nil && o.ForJDK == "" {
		err = o.settle()
	}
	if err != nil {
		return nil, err
	}
	return o.Options, nil
}

func longName(option string) string {
	switch option {
	case "-cp", "-classpath":
		return "--class-path"
	case "-sourcepath":
		return "--source-path"
	case "-source", "-target":
		return "-" + option
	case "-p":
		return "--module-path"
	case "-m":
		return "--module"
	}
	return option
}

type setter func(value string) error

func store[T any](field *T, parse func(string) T) setter {
	return func(value string) error { *field = parse(value); return nil }
}

func extend(field *[]string, parse func(string) []string) setter {
	return func(value string) error { *field = append(*field, parse(value)...); return nil }
}

func verbatim(value string) string { return value }

func commaList(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
}

// limit reads a count of diagnostics as javac does: nonsense is the default, and zero is no limit.
func limit(value string) int {
	n, err := strconv.Atoi(value)
	if err != nil {
		return 100
	} else if n <= 0 {
		return math.MaxInt
	}
	return n
}

// valueOption returns the setter of an option that takes a value, or nil.
func (o *commandLine) valueOption(name string) setter {
	switch name {
	case "-d":
		return store(&o.Output, verbatim)
	case "-h":
		return store(&o.headers, verbatim)
	case "--class-path":
		return store(&o.ClassPath, classpath.Split)
	case "--source-path":
		return store(&o.SourcePath, searchPath)
	case "-encoding":
		return store(&o.Encoding, verbatim)
	case "-Xmaxerrs":
		return store(&o.MaxErrors, limit)
	case "-Xmaxwarns":
		return store(&o.MaxWarnings, limit)
	case "--release", "--source", "--target", "-s", "--add-opens", "--default-module-for-created-files":
		return func(string) error { return nil }
	case "-processor", "-processorpath", "--processor-path", "--processor-module-path":
		return store(&o.processing, func(string) string { return name })
	case "-bootclasspath", "--boot-class-path", "-extdirs", "-endorseddirs", "-profile", "-Xstdout":
		return store(&o.ForJDK, func(string) string { return name })
	}
	return o.moduleOption(name)
}

// searchPath is a path in which an empty element means nothing.
func searchPath(path string) []string {
	return append([]string{}, slices.DeleteFunc(filepath.SplitList(path), func(entry string) bool { return entry == "" })...)
}

func (o *commandLine) moduleOption(name string) setter {
	m := &o.Modules
	switch name {
	case "--module-path":
		return store(&m.Path, searchPath)
	case "--upgrade-module-path":
		return store(&m.UpgradePath, searchPath)
	case "--module-source-path":
		return extend(&m.SourcePath, func(value string) []string { return []string{value} })
	case "--system":
		return store(&m.System, verbatim)
	case "--module":
		return store(&m.Compile, commaList)
	case "--add-modules":
		return extend(&m.Add, commaList)
	case "--limit-modules":
		return store(&m.Limit, commaList)
	case "--module-version":
		return func(value string) error {
			if o.Emit.ModuleVersion = value; value == "" || value[0] < '0' || value[0] > '9' {
				return fmt.Errorf("bad name in value for %s option: '%s'", name, value)
			}
			return nil
		}
	case "--add-exports", "--add-reads", "--patch-module":
		return func(value string) error { return m.relate(name, value) }
	}
	return nil
}

// relate takes in an option whose value has the form subject=objects.
func (m *ModuleOptions) relate(option, value string) error {
	subject, objects, _ := strings.Cut(value, "=")
	module, pkg, hasPackage := strings.Cut(subject, "/")
	others := commaList(objects)
	if module == "" || len(others) == 0 || hasPackage != (option == "--add-exports") {
		return fmt.Errorf("bad value for %s option: '%s'", option, value)
	}
	if i := slices.Index(others, modules.AllUnnamed); i >= 0 {
		others[i] = modules.Unnamed
	}
	switch {
	case hasPackage:
		m.AddExports[module] = append(m.AddExports[module], modules.Export{Package: modules.Internal(pkg), To: others})
	case option == "--add-reads":
		m.AddReads[module] = append(m.AddReads[module], others...)
	case m.Patches[module] != nil:
		return fmt.Errorf("--patch-module specified more than once for module %s", module)
	default:
		m.Patches[module] = searchPath(objects)
	}
	return nil
}

func (o *commandLine) plainArgument(arg string) error {
	switch arg {
	case "-g":
		o.Emit.Lines, o.Emit.Vars, o.Emit.Source = true, true, true
	case "-parameters":
		o.Emit.Parameters = true
	case "-XDstringConcat=inline":
		o.Emit.InlineConcat = true
	case "-Xpkginfo:always", "-Xpkginfo:legacy":
		o.Emit.EveryPackageInfo = arg == "-Xpkginfo:always"
	case "-implicit:none", "-implicit:class":
		o.OnlyNamed = arg == "-implicit:none"
	case "-Xprefer:source", "-Xprefer:newer":
		o.PreferSource = arg == "-Xprefer:source"
	case "-nowarn":
		o.NoWarn = true
	case "-Werror":
		o.Werror = true
	case "-deprecation":
		o.Lint = append(o.Lint, "deprecation")
	case "-Xlint":
		o.Lint = append(o.Lint, "all")
	case "--help", "-help", "-?":
		o.Help = true
	case "--version", "-version":
		o.Version = true
	case "-proc:none":
		o.neverProcess = true
	case "-proc:only", "-proc:full", "-Xprint":
		o.processing, o.neverProcess = arg, false
	case "--enable-preview", "-verbose", "-X", "--help-extra", "--help-lint", "-fullversion", "--full-version", "-Xpkginfo:nonempty":
		o.ForJDK = arg
	case "-Xdoclint:none", "-Xdiags:compact", "-Xdiags:verbose", "-XprintRounds", "-XprintProcessorInfo", "--disable-line-doc-comments":
	default:
		return o.openArgument(arg)
	}
	return nil
}

// openArgument takes in the arguments that have more than a fixed spelling.
func (o *commandLine) openArgument(arg string) error {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	}
	switch _, value, _ := strings.Cut(arg, ":"); {
	case starts("-g:"):
		return o.setDebug(value)
	case starts("-Xlint:"):
		if o.Lint = append(o.Lint, commaList(value)...); slices.ContainsFunc(o.Lint, func(key string) bool { return !diag.IsLintKey(key) }) {
			return fmt.Errorf("invalid flag: %s", arg)
		}
	case starts("-J"):
		o.VMOptions = append(o.VMOptions, arg[2:])
	case starts("-A"):
		o.processing = arg
	case starts("-Xplugin:", "-Xdoclint", "-Xbootclasspath", "-Djava.ext.dirs=", "-Djava.endorsed.dirs="):
		o.ForJDK = arg
	case starts("-XD", "--should-stop", "--diags", "--debug"):
	case strings.HasSuffix(arg, ".java") && !starts("-"):
		o.Files = append(o.Files, arg)
	case isClassName(arg): // which is there to be processed
		o.ForJDK = arg
	default:
		return fmt.Errorf("invalid flag: %s", arg)
	}
	return nil
}

func isClassName(arg string) bool {
	for part := range strings.SplitSeq(arg, ".") {
		if !scan.IsName(part) {
			return false
		}
	}
	return true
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
