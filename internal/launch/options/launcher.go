package options

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

const classPathKey = "java.class.path"

// Parse reads the arguments that follow the program's name. Its error is one
// line for the user.
func Parse(args []string, getenv func(string) string) (*Options, error) {
	p := parser{Options: &Options{HelpfulNullPointers: true, Tiers: defaultTiers()}}
	p.setProperty(classPathKey, "")
	if path := getenv("CLASSPATH"); path != "" {
		p.setClassPath(path)
	}
	leading, err := p.variable(launcherVariable, "NOTE: ", getenv)
	if err != nil {
		return nil, err
	}
	p.words = newWordStream(leading, args)
	if err := p.readCommandLine(); err != nil {
		return nil, err
	}
	if err := p.applyVMOptions(getenv); err != nil {
		return nil, err
	}
	return p.Options, nil
}

// parser works in two steps. As the launcher it finds what to run and queues
// the other options; as the VM it applies them.
type parser struct {
	*Options
	words        *wordStream
	queued       []string
	hasClassPath bool
	sourceLevel  bool   // --source was given
	describe     string // the value of --describe-module
}

// errorf exists because java's messages, which scripts look for, are capitalised.
func errorf(message string, args ...any) error { return fmt.Errorf(message, args...) }

// variable returns the words of an environment variable, and notes its use.
func (p *parser) variable(name, notePrefix string, getenv func(string) string) ([]string, error) {
	text := getenv(name)
	if text == "" {
		return nil, nil
	}
	p.Notes = append(p.Notes, notePrefix+"Picked up "+name+": "+text)
	return splitQuoted(text, "environment variable "+name)
}

func (p *parser) readCommandLine() error {
	for p.Main == "" && p.Action != PrintOnly {
		w, ok, err := p.words.next()
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		if strings.HasPrefix(w.text, "-") {
			err = p.launcherOption(w)
		} else {
			err = p.setMain(w)
		}
		if err != nil {
			return err
		}
	}
	if p.Main == "" && p.Mode == ModeJar && p.Action != PrintOnly {
		return errorf("-jar requires jar file specification")
	}
	if p.Main == "" && (p.Action == RunMain || p.Action == DryRun) {
		p.Action = MissingMain
	}
	p.Args = p.words.rest()
	p.queueLauncherProperties()
	return nil
}

func (p *parser) setMain(w word) error {
	switch {
	case w.fromVariable:
		return errorf("Cannot specify main class in environment variable %s", launcherVariable)
	case w.text == "":
		return errorf("The name of the program to run is empty")
	}
	p.Main = w.text
	if p.Mode != ModeNone {
		return nil
	}
	if !p.hasClassPath {
		p.setClassPath(".")
	}
	p.Mode = ModeClass
	if strings.HasSuffix(p.Main, ".java") && exists(p.Main) {
		p.Mode = ModeSource
	}
	return nil
}

func (p *parser) launcherOption(w word) error {
	name, value, hasValue := w.text, "", false
	if strings.HasPrefix(name, "--") {
		name, value, hasValue = strings.Cut(name, "=")
	}
	if long, needs := valueOption(name); long != "" {
		if !hasValue {
			next, ok, err := p.words.next()
			if err != nil {
				return err
			}
			value, hasValue = next.text, ok
		}
		isClassPath := long == "--class-path" // which alone may be empty
		if !hasValue || !isClassPath && (value == "" || value[0] == '-') {
			return errorf("%s requires %s", name, needs)
		}
		if err := p.launcherValue(long, value); err != nil {
			return err
		}
	} else if !p.launcherFlag(w.text) {
		p.queued = append(p.queued, w.text)
	}
	choosesProgram := p.Mode == ModeJar || p.Mode == ModeModule
	if w.fromVariable && (choosesProgram || p.Action != RunMain) {
		return errorf("Option %s is not allowed in environment variable %s", name, launcherVariable)
	}
	if p.sourceLevel && choosesProgram {
		return errorf("Option --source is not allowed with -jar or --module")
	}
	return nil
}

// valueOption returns the long name of an option that takes the next word as
// its value, and what that value is.
func valueOption(name string) (long, needs string) {
	switch name {
	case "-cp", "-classpath", "--class-path":
		return "--class-path", "class path specification"
	case "-p", "--module-path":
		return "--module-path", "module path specification"
	case "--upgrade-module-path":
		return name, "module path specification"
	case "-m", "--module":
		return "--module", "module name"
	case "-d", "--describe-module":
		return "--describe-module", "module name"
	case "--source":
		return name, "source version"
	case "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module", "--enable-native-access":
		return name, "modules to be specified"
	}
	return "", ""
}

func (p *parser) launcherValue(long, value string) error {
	switch long {
	case "--class-path":
		p.setClassPath(value)
	case "--module":
		module, _, _ := strings.Cut(value, "/")
		if module == "" {
			return errorf("--module requires module name, as in --module app/com.example.Main")
		}
		p.Mode, p.Main = ModeModule, value
		p.queued = append(p.queued, "-Djdk.module.main="+module)
	case "--describe-module":
		p.Action, p.describe = DescribeModule, value
	case "--source":
		p.sourceLevel = true
		if p.Mode == ModeNone {
			p.Mode = ModeSource
		}
		p.queued = append(p.queued, "-Djdk.internal.javac.source="+value)
	default:
		p.queued = append(p.queued, long+"="+value)
	}
	return nil
}

// launcherFlag takes in an option, unless it is one for the VM.
func (p *parser) launcherFlag(option string) bool {
	stream := Stderr
	if strings.HasPrefix(option, "--") {
		stream = Stdout
	}
	switch option {
	case "-jar":
		p.Mode = ModeJar
	case "-version", "--version", "-fullversion", "--full-version":
		p.Action, p.Version, p.FullVersion = PrintOnly, stream, strings.Contains(option, "full")
	case "-showversion", "--show-version":
		p.Version = stream
	case "-h", "-help", "-?", "--help", "-X", "--help-extra":
		p.Action, p.Help = PrintOnly, stream
	case "--dry-run":
		p.Action = DryRun
	case "--list-modules":
		p.Action = ListModules
	case "--validate-modules":
		p.Action = ValidateModules
		p.queued = append(p.queued, "-Djdk.module.validation=true")
	case "--show-module-resolution":
		p.queued = append(p.queued, "-Djdk.module.showModuleResolution=true")
	case "-Xdiag":
		p.queued = append(p.queued, "-Dsun.java.launcher.diag=true")
	case "--disable-@files":
		p.words.expand = false
	case "--offline":
		p.Offline = true
	case "-server", "-client":
	default:
		if old := option[:min(len(option), 3)]; len(option) > 3 && (old == "-ms" || old == "-mx" || old == "-ss") {
			p.warn("%s option is deprecated and may be removed in a future release.", old)
			p.queued = append(p.queued, "-X"+option[1:])
			break
		}
		switch name, _, _ := strings.Cut(option, ":"); name {
		case "-XshowSettings":
			p.ShowSettings = option
		case "-splash":
		default:
			return false
		}
	}
	return true
}

func (p *parser) queueLauncherProperties() {
	switch p.Mode {
	case ModeJar:
		p.queueProperty(classPathKey, p.Main)
	case ModeSource:
		// Booting consumes this property and uses it for one warning, so other runs can share the usual image.
		if slices.ContainsFunc(p.queued, func(option string) bool { return strings.HasPrefix(option, "--enable-native-access") }) {
			p.queueProperty("sun.java.launcher.mode", "source")
		}
		p.queued = append(p.queued, "--add-modules=ALL-DEFAULT")
	}
	if p.Main != "" {
		what, args := p.Entry()
		p.queueProperty("sun.java.command", strings.Join(append([]string{what}, args...), " "))
	}
	p.queueProperty("sun.java.launcher", "SUN_STANDARD")
	if p.Action == DescribeModule {
		p.Main = p.describe
	}
}

func (p *parser) queueProperty(key, value string) { p.queued = append(p.queued, "-D"+key+"="+value) }

func (p *parser) setClassPath(path string) {
	var expanded []string
	for _, entry := range filepath.SplitList(path) {
		expanded = append(expanded, classpath.ExpandWildcard(entry)...)
	}
	p.queueProperty(classPathKey, strings.Join(expanded, string(filepath.ListSeparator)))
	p.hasClassPath = true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
