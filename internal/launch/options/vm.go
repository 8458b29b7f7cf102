package options

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	minHeap        = 2 << 20
	minThreadStack = 136 << 10
	maxThreadStack = 1 << 30
)

// unrecognizedError is the kind of error that -XX:+IgnoreUnrecognizedVMOptions waives.
type unrecognizedError string

func (e unrecognizedError) Error() string { return string(e) }

func (p *parser) applyVMOptions(getenv func(string) string) error {
	first, err := p.variable("JAVA_TOOL_OPTIONS", "", getenv)
	if err != nil {
		return err
	}
	last, err := p.variable("_JAVA_OPTIONS", "", getenv)
	if err != nil {
		return err
	}
	all, err := inlineOptionsFiles(slices.Concat(first, p.queued, last))
	if err != nil {
		return err
	}
	lenient := slices.Contains(all, "-XX:+IgnoreUnrecognizedVMOptions")
	for _, option := range all {
		if err := p.vmOption(option); err != nil {
			if _, unrecognized := errors.AsType[unrecognizedError](err); !unrecognized || !lenient {
				return err
			}
		}
		if !isLauncherProperty(option) {
			p.VMArgs = append(p.VMArgs, option)
		}
	}
	return p.checkSizes()
}

func inlineOptionsFiles(options []string) ([]string, error) {
	var all []string
	for _, option := range options {
		path, isFile := strings.CutPrefix(option, "-XX:VMOptionsFile=")
		if !isFile {
			all = append(all, option)
			continue
		}
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		words, err := splitQuoted(text, path)
		if err != nil {
			return nil, err
		}
		all = append(all, words...)
	}
	return all, nil
}

// isLauncherProperty picks out the options that are not reported as input arguments.
func isLauncherProperty(option string) bool {
	return strings.HasPrefix(option, "-D"+classPathKey) ||
		strings.HasPrefix(option, "-Dsun.java.command") ||
		strings.HasPrefix(option, "-Dsun.java.launcher")
}

func (p *parser) vmOption(option string) error {
	switch {
	case strings.HasPrefix(option, "-D"):
		p.define(option[2:])
		return nil
	case strings.HasPrefix(option, "-XX:"):
		return p.hotSpotFlag(option[4:])
	case strings.HasPrefix(option, "--"):
		return p.longOption(option)
	case applyAssertion(&p.Assertions, option):
		return nil
	}
	if size, what := p.sizeOption(option); size != nil {
		var ok bool
		if *size, ok = parseSize(option[4:]); !ok || *size == 0 && size == &p.MaxHeap {
			return errorf("Invalid %s: %s", what, option)
		}
		return nil
	}
	return p.shortOption(option)
}

func (p *parser) define(definition string) {
	key, value, _ := strings.Cut(definition, "=")
	if isReservedProperty(key) {
		p.warn("ignoring -D%s: only the module options may set it", key)
		return
	}
	p.setProperty(key, value)
}

func isReservedProperty(key string) bool {
	name, isModuleProperty := strings.CutPrefix(key, "jdk.module.")
	switch strings.TrimRight(name, ".0123456789") {
	case "addmods", "addexports", "addopens", "addreads", "patch", "limitmods", "path", "upgrade.path",
		"enable.native.access", "illegal.native.access":
		return isModuleProperty
	}
	return false
}

func (p *parser) warn(format string, args ...any) {
	p.Notes = append(p.Notes, "Warning: "+fmt.Sprintf(format, args...))
}

func (p *parser) sizeOption(option string) (size *int64, what string) {
	switch option[:min(len(option), 4)] {
	case "-Xmx":
		return &p.MaxHeap, "maximum heap size"
	case "-Xms":
		return &p.InitialHeap, "initial heap size"
	case "-Xmn":
		return &p.Nursery, "initial young generation size"
	case "-Xss":
		return &p.ThreadStack, "thread stack size"
	}
	return nil, ""
}

// parseSize reads a count of bytes, with an optional k, m, g or t.
func parseSize(text string) (size int64, ok bool) {
	text = strings.ToLower(text)
	shift := 0
	if i := strings.IndexAny(text, "kmgt"); i >= 0 && i == len(text)-1 {
		text, shift = text[:i], 10*(1+strings.IndexByte("kmgt", text[i]))
	}
	base := 10
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		text, base = digits, 16
	}
	n, err := strconv.ParseUint(text, base, 63-shift)
	return int64(n) << shift, err == nil
}

func (p *parser) checkSizes() error {
	switch {
	case p.MaxHeap != 0 && p.MaxHeap < minHeap:
		return errorf("Too small maximum heap: %d bytes; specify at least -Xmx%dm", p.MaxHeap, minHeap>>20)
	case p.MaxHeap != 0 && p.InitialHeap > p.MaxHeap:
		return errorf("Initial heap size set to a larger value than the maximum heap size")
	case p.ThreadStack != 0 && p.ThreadStack < minThreadStack:
		return errorf("The Java thread stack size specified is too small; specify at least -Xss%dk", minThreadStack>>10)
	case p.ThreadStack > maxThreadStack:
		return errorf("Invalid thread stack size: specify at most -Xss%dg", maxThreadStack>>30)
	}
	return nil
}

func (p *parser) shortOption(option string) error {
	switch option {
	case "-Xint":
		p.Execution = Interpreted
	case "-Xcomp":
		p.Execution = Compiled
	case "-Xmixed":
		p.Execution = Mixed
	case "-Xverify", "-Xverify:all", "-verify", "-Xfuture":
		p.Verify = VerifyAll
	case "-Xverify:remote", "-verifyremote":
		p.Verify = VerifyRemote
	case "-Xverify:none", "-noverify":
		p.Verify = VerifyNone
	case "-verbose", "-verbose:class":
		p.Log.ClassLoad, p.Log.ClassUnload = true, true
	case "-verbose:gc", "-verbosegc":
		p.Log.GC = true
	case "-Xbatch":
		p.Tiers.Background = false
	case "-Xnoclassgc", "-noclassgc":
		p.KeepClasses = true
	case "-Xrs", "-Xdebug", "-Xcheck:jni":
	case "-Xshare:auto", "-Xshare:on":
		p.Cache = CacheAll
	case "-Xshare:off":
		p.Cache = CacheOff
	default:
		return p.colonOption(option)
	}
	return nil
}

func (p *parser) colonOption(option string) error {
	switch name, value, _ := strings.Cut(option, ":"); name {
	case "-Xbootclasspath/a":
		p.BootClassPath = append(p.BootClassPath, filepath.SplitList(value)...)
		p.setProperty("jdk.boot.class.path.append", strings.Join(p.BootClassPath, string(filepath.ListSeparator)))
	case "-Xlog":
		p.Log.apply(value)
	case "-verbose", "-Xloggc":
	case "-javaagent", "-agentlib", "-agentpath", "-Xrunjdwp":
		return errorf("%s is not supported: bromo runs no agents", option)
	default:
		return unrecognizedError("Unrecognized option: " + option)
	}
	return nil
}

// apply takes in what follows "-Xlog:". Tags that bromo has no events for are
// ignored, and so are logs bound for a file: they must not land in the
// program's output.
func (l *Log) apply(spec string) {
	selectors, rest, _ := strings.Cut(spec, ":")
	if output, _, _ := strings.Cut(rest, ":"); output != "" && output != "stdout" {
		return
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		tags, level, _ := strings.Cut(selector, "=")
		on := level != "off" && level != "warning" && level != "error"
		switch tags {
		case "gc", "gc*":
			l.GC = on
		case "class+load", "class+load*":
			l.ClassLoad = on
		case "class+unload", "class+unload*":
			l.ClassUnload = on
		case "class*":
			l.ClassLoad, l.ClassUnload = on, on
		case "", "all":
			l.GC, l.ClassLoad, l.ClassUnload = on, on, on
		case "disable":
			l.GC, l.ClassLoad, l.ClassUnload = false, false, false
		}
	}
}

func (p *parser) longOption(option string) error {
	if option == "--enable-preview" {
		p.EnablePreview = true
		return nil
	}
	name, value, hasValue := strings.Cut(option, "=")
	if !hasValue {
		return unrecognizedError("Unrecognized option: " + option)
	}
	switch name {
	case "--module-path":
		p.setProperty("jdk.module.path", value)
	case "--upgrade-module-path":
		p.setProperty("jdk.module.upgrade.path", value)
	case "--limit-modules":
		p.setProperty("jdk.module.limitmods", value)
	case "--add-modules":
		if value != "ALL-DEFAULT" || p.Mode != ModeSource { // which has the default modules anyway
			p.addNumbered("jdk.module.addmods.", value)
		}
	case "--add-exports", "--add-opens", "--add-reads":
		p.addNumbered("jdk.module.add"+strings.TrimPrefix(name, "--add-")+".", value)
	case "--enable-native-access":
		p.addNumbered("jdk.module.enable.native.access.", value)
	case "--patch-module":
		return p.patchModule(value)
	case "--illegal-native-access":
		p.setProperty("jdk.module.illegal.native.access", value)
		return oneOf(name, value, "allow", "warn", "deny")
	case "--sun-misc-unsafe-memory-access":
		p.setProperty("sun.misc.unsafe.memory.access", value)
		return oneOf(name, value, "allow", "warn", "debug", "deny")
	case "--finalization":
		return oneOf(name, value, "enabled", "disabled")
	case "--illegal-access":
		p.warn("ignoring %s, which Java 17 removed", option)
	case "--cache":
		layers := []string{CacheAll: "all", CacheJDK: "jdk", CacheOff: "off"}
		p.Cache = Cache(max(slices.Index(layers, value), 0))
		return oneOf(name, value, layers...)
	case "--stress":
		return p.Stress.apply(value)
	default:
		return unrecognizedError("Unrecognized option: " + option)
	}
	return nil
}

func oneOf(option, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return errorf("%s takes one of %s, not %q", option, strings.Join(choices, ", "), value)
}

// addNumbered sets the first free property of prefix0, prefix1 and so on.
func (p *parser) addNumbered(prefix, value string) {
	n := 0
	for p.propertyIndex(prefix+strconv.Itoa(n)) >= 0 {
		n++
	}
	p.setProperty(prefix+strconv.Itoa(n), value)
}

func (p *parser) patchModule(value string) error {
	module, path, ok := strings.Cut(value, "=")
	if !ok {
		return errorf("--patch-module takes module=path, not %q", value)
	}
	if _, repeated := p.Patches[module]; repeated {
		return errorf("--patch-module names %s more than once", module)
	}
	if p.Patches == nil {
		p.Patches = map[string][]string{}
	}
	p.Patches[module] = filepath.SplitList(path)
	p.addNumbered("jdk.module.patch.", value)
	return nil
}

func (s *Stress) apply(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		switch name {
		case "gc":
			s.GC = true
		case "stack":
			s.Stack = true
		case "deopt":
			s.Deopt = true
		case "verify":
			s.Verify = true
		default:
			return errorf("--stress takes a list of gc, stack, deopt and verify, not %q", name)
		}
	}
	return nil
}
