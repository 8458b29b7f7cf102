package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

const usage = `Usage: bromo repl [options] [scripts]

Scripts are run first, without feedback. The script - is standard input, and ends the session.
DEFAULT, JAVASE and PRINTING are built in.

  -cp, --class-path PATH      folders and jars; 'lib/*' is every jar in lib
  --feedback MODE             silent, concise, normal or verbose; also -s, -q and -v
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
		case name == "-cp", name == "-c", name == "-classpath", name == "--class-path":
			s.vmArgs = append(s.vmArgs, "--class-path", value())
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

// EngineOptions reads the arguments that Command.Engine is given.
func EngineOptions(vmArgs []string, getenv func(string) string) (*options.Options, error) {
	return options.Parse(append(slices.Clone(vmArgs), packageName), getenv) // the main class is never looked for
}

// findClassPath returns what the engine will have as its class path.
func (s *settings) findClassPath(getenv func(string) string) ([]string, error) {
	opts, err := EngineOptions(s.vmArgs, getenv)
	if err != nil {
		return nil, err
	}
	return classpath.Split(opts.ClassPath()), nil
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
