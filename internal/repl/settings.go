package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
)

const usage = `Usage: bromo repl [options] [scripts]

Scripts are run first, without feedback. The script - is standard input, and ends the session.
DEFAULT, JAVASE and PRINTING are built in.

  -cp, --class-path PATH      folders and jars; 'lib/*' is every jar in lib
  -p, --module-path PATH      modules, and folders of them
  --add-modules MODULES       which of those to use; ALL-MODULE-PATH is all
  --add-exports MODULE/PACKAGE
                              use a package that its module does not export
  --feedback MODE             silent, concise, normal or verbose
  -s, -q, -v                  the same as silent, concise and verbose
  --startup SCRIPT            run this at the start and after each reset, in place of DEFAULT
  --no-startup                import nothing but java.lang
  --offline                   never download a JDK
  -R<option>                  an option of the VM, such as -R-Xmx2g; -D, -X and -ea need no -R
`

const offline = "--offline"

// settings are the command line.
type settings struct {
	mode             mode
	startup, scripts []string
	vmArgs           []string
	wantsHelp        bool
}

func parseSettings(args []string) (s settings, err error) {
	s.mode = normal
	defaultStartup := []string{"DEFAULT"}
	for i := 0; i < len(args) && err == nil; i++ {
		arg := args[i]
		name, joined, isJoined := strings.Cut(arg, "=")
		value := func() string {
			if isJoined {
				return joined
			} else if i++; i < len(args) {
				return args[i]
			}
			err = fmt.Errorf("%s requires an argument", arg)
			return normal.String()
		}
		switch {
		case contextOption(name) != "":
			s.setContext(contextOption(name), value())
		case name == "--feedback":
			if name := value(); err == nil {
				s.mode, err = parseMode(name)
			}
		case arg == "-s", arg == "-q", arg == "-v":
			s.mode = map[string]mode{"-s": silent, "-q": concise, "-v": verbose}[arg]
		case name == "--startup":
			s.startup, defaultStartup = append(s.startup, value()), nil
		case arg == "--no-startup":
			defaultStartup = nil
		case name == "--execution": // jshell's choice of engine, which scripts often name
			value()
		case arg == "-h", arg == "-?", arg == "-help", arg == "--help":
			s.wantsHelp = true
		case arg == "-R":
			s.vmArgs = append(s.vmArgs, value())
		case strings.HasPrefix(arg, "-R"):
			s.vmArgs = append(s.vmArgs, arg[len("-R"):])
		case strings.HasPrefix(arg, "-D"), strings.HasPrefix(arg, "-X"), strings.HasPrefix(arg, "-ea"), arg == offline:
			s.vmArgs = append(s.vmArgs, arg)
		case arg != "-" && strings.HasPrefix(arg, "-"):
			err = fmt.Errorf("unknown option %s; bromo repl --help lists them", arg)
		default:
			s.scripts = append(s.scripts, arg)
		}
	}
	s.startup = append(defaultStartup, s.startup...)
	return s, err
}

// contextOption returns the VM's name for an option that says where classes are found, or "". Like jshell, it takes
// one dash or two, and any unique start.
func contextOption(word string) string {
	switch word {
	case "-cp", "-classpath":
		return "--class-path"
	case "-p":
		return "--module-path"
	}
	name, isOption := strings.CutPrefix(word, "-")
	matches := slices.DeleteFunc([]string{"--class-path", "--module-path", "--add-modules", "--add-exports"}, func(option string) bool {
		return !strings.HasPrefix(option, "--"+strings.TrimPrefix(name, "-"))
	})
	if !isOption || len(matches) != 1 {
		return ""
	}
	return matches[0]
}

// setContext adds such an option, and leaves any copy of the settings as it was. A path takes the place of the one before.
func (s *settings) setContext(option, value string) {
	if option == "--add-exports" && !strings.Contains(value, "=") {
		value += "=" + modules.AllUnnamed
	}
	s.vmArgs = slices.Clone(s.vmArgs)
	if i := slices.Index(s.vmArgs, option); i >= 0 && i+1 < len(s.vmArgs) && strings.HasSuffix(option, "-path") {
		s.vmArgs[i+1] = value
	} else {
		s.vmArgs = append(s.vmArgs, option, value)
	}
}

// openClasses gives the compiler what the engine will see, and returns the class path too.
func (s *settings) openClasses(archives *modules.Opener, image *classpath.Image, getenv func(string) string) (*compiler, []string, error) {
	opts, err := EngineOptions(s.vmArgs, getenv)
	if err != nil {
		return nil, nil, err
	}
	settings, err := source.CompilerOptions(opts)
	if err != nil {
		return nil, nil, err
	}
	archives.Release, settings.SourcePath = classpath.Release, []string{} // the engine compiles no sources
	config, err := settings.OpenPaths(archives, image)
	if err != nil {
		return nil, nil, err
	}
	c := newCompiler(config)
	if missing := c.modules.Missing(); missing != nil {
		return nil, nil, fmt.Errorf("module not found: %s", strings.Join(missing, ", "))
	}
	return c, settings.ClassPath, nil
}

// EngineOptions reads the arguments that Command.Engine is given.
func EngineOptions(vmArgs []string, getenv func(string) string) (*options.Options, error) {
	return options.Parse(append(slices.Clone(vmArgs), packageName), getenv) // the main class is never looked for
}

// builtInScript returns the text of a script that needs no file.
func builtInScript(name string) (text string, ok bool) {
	switch name {
	case "DEFAULT":
		return "import module java.base;", true
	case "JAVASE":
		return "import module java.se;", true
	case "PRINTING":
		for typ := range strings.FieldsSeq("boolean char int long float double char[] String Object") {
			text += fmt.Sprintf("void print(%s x) { System.out.print(x); }\nvoid println(%[1]s x) { System.out.println(x); }\n", typ)
		}
		return text + `void println() { System.out.println(); }
void printf(String format, Object... args) { System.out.printf(format, args); }
void printf(java.util.Locale l, String format, Object... args) { System.out.printf(l, format, args); }`, true
	}
	return "", false
}
