package explain

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

func levelName(level int) string {
	return [...]string{
		build.Interpreted: "the interpreter", build.Baseline: "baseline code", build.Counting: "counting code",
		build.Profiling: "profiling code", build.Optimized: "optimised code",
	}[level]
}

func stageName(stage diag.Stage) string {
	return [...]string{
		diag.Scanning:     "The scanner, which splits the text into tokens",
		diag.Parsing:      "The parser, which builds the syntax tree",
		diag.Checking:     "The checker, which resolves names and works out types",
		diag.FlowAnalysis: "Flow analysis, which follows every path through a method",
		diag.Emitting:     "The code generator, which must keep to the limits of a class file",
	}[stage]
}

// explainVerdict takes the name of a build.Verdict.
func explainVerdict(name string) string {
	for verdict, words := range [...]string{
		build.Forced:       "is inlined, because the class library asks for that",
		build.Trivial:      "is inlined, because it is no bigger than a call",
		build.Small:        "is inlined, because it is small",
		build.Hot:          "is inlined, because it is called often here",
		build.NoBytecode:   "stays a call, because it has no bytecode",
		build.Forbidden:    "stays a call, because an annotation or an option forbids inlining it",
		build.NeverRun:     "stays a call, because it has never run",
		build.Rare:         "stays a call, because this path is seldom taken",
		build.Recursive:    "stays a call, because it is already inlined into itself",
		build.TooDeep:      "stays a call, because the inlined calls around it are nested too deeply",
		build.TooBig:       "stays a call, because it is too big",
		build.NotHot:       "stays a call, because it is not called often enough for its size",
		build.AlreadyBulky: "stays a call, because its own optimised code is big",
		build.OverBudget:   "stays a call, because the caller has grown big enough",
	} {
		if build.Verdict(verdict).String() == name {
			return words
		}
	}
	return name
}

// explainTrap takes the name of a code.Reason.
func explainTrap(name string) string {
	for reason, words := range [...]string{
		code.Throws:          "it is about to throw an exception, which it had not done before",
		code.Unresolved:      "that instruction had never run when the code was made",
		code.UnresolvedCatch: "the class that a handler catches had not been loaded when the code was made",
		code.Unready:         "this run had not yet linked that instruction",
		code.Untaken:         "a branch went a way that it had never gone, for which there is no code",
		code.OtherClass:      "an object was of a class that this instruction had never met",
		code.Relinked:        "a call site has been given a new target",
		code.LeavesLoop:      "the loop that it was made for has ended",
		code.LoopInvariant:   "a check that was moved in front of the loop has failed",
		code.LoopRange:       "a check on the loop's counter, such as an array's bounds, might fail in some iteration, so it cannot be made once for all",
		code.LoopPath:        "a check that only some iterations make was moved in front of the loop, and has failed",
		code.LoopProfile:     "a guess from the profile was tested in front of the loop, and was wrong",
		code.LoopTrips:       "a short loop did not repeat as often as it always had",
		code.LoopLength:      "the loop is too long to run without pausing for the collector",
	} {
		if code.Reason(reason).String() == name {
			return words
		}
	}
	return name
}

// nameOf returns a name such as "java.lang.String.indexOf(String, int)".
func nameOf(m *vm.Method) string {
	var parameters []string
	for descriptor := range classfile.Parameters(m.Descriptor) {
		parameters = append(parameters, simpleType(descriptor))
	}
	return fmt.Sprintf("%s.%s(%s)", m.Class, classfile.ToGoString(m.Name), strings.Join(parameters, ", "))
}

// simpleType spells a descriptor as Java does, without the package.
func simpleType(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name := classfile.KindOf(element).Name()
	if element[0] == 'L' {
		name = classfile.ToGoString(element[max(strings.LastIndexByte(element, '/'), 0)+1 : len(element)-1])
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

// describePosition returns a text such as "getstatic in Main.main, line 4".
func describePosition(m *vm.Method, bci int) string {
	body := m.Body()
	text := fmt.Sprintf("%s in %s.%s", classfile.Decode(body.Bytecode, bci).Op, m.Class, classfile.ToGoString(m.Name))
	if line := m.Class.File.LineNumber(body.Code, body.Origins.Of(bci)); line > 0 {
		return text + ", line " + strconv.Itoa(line)
	}
	return text
}

func times(n uint64) string {
	if n == 1 {
		return "once"
	}
	return grouped(n) + " times"
}

func grouped(n uint64) string {
	if n < 1000 {
		return strconv.FormatUint(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// duration keeps about three digits.
func duration(d time.Duration) string {
	value, units := float64(d), []string{"ns", "µs", "ms", "s"}
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, units[0])
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}
