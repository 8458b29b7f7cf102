package compare

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"
)

// Verdict says how a route's result stands to the others.
type Verdict string

// The verdicts.
const (
	Agrees  Verdict = "agrees"  // with the result that most routes gave
	Differs Verdict = "differs" // from that result
	Varies  Verdict = "varies"  // between its own runs
	Failed  Verdict = "failed"  // to give a result
	Skipped Verdict = "skipped" // as there is no java
)

// judge gives a verdict on each route that finished.
func (s *session) judge() {
	finished := slices.DeleteFunc(slices.Clone(s.report.Routes), func(r *Result) bool { return r.median == nil })
	if len(finished) == 0 {
		return
	}
	support := func(r *Result) (n int) {
		for _, other := range finished {
			if r.median.agreesWith(other.median) {
				n++
			}
		}
		return n
	}
	usual := slices.MaxFunc(finished, func(a, b *Result) int { return support(a) - support(b) })
	for _, r := range finished {
		switch {
		case r.Verdict == Varies:
		case !r.median.agreesWith(usual.median):
			r.Verdict, r.Detail = Differs, fmt.Sprintf("against %s, %s", usual.Route, r.median.differenceFrom(usual.median))
		default:
			if r.Verdict = Agrees; !r.median.stderr.equal(usual.median.stderr) {
				r.Detail = fmt.Sprintf("but against %s, standard error %s", usual.Route, r.median.stderr.differenceFrom(usual.median.stderr))
			}
		}
	}
	s.report.Agree = !slices.ContainsFunc(s.report.Routes, func(r *Result) bool { return r.Verdict != Agrees && r.Verdict != Skipped })
	if !slices.Equal(s.program.carried, s.program.main) &&
		slices.ContainsFunc(s.report.Routes, func(r *Result) bool { return r.Route == Built && r.Verdict != Agrees && usual.Verdict == Agrees }) {
		s.note("A built executable has the files beside the source only if -cp names their folder, as -cp ./ does.")
	}
	if r := usual.median; r.status != 0 {
		s.note("The program exits with status %d%s.", r.status, r.complaining())
	}
	if names := slices.Sorted(maps.Keys(usual.median.written)); len(names) > 0 {
		s.note("The program changes files, such as %q. It did so in a copy of this folder.", names[0])
	}
}

// agreesWith leaves out standard error, where programs log times and VMs warn.
func (r *run) agreesWith(other *run) bool {
	return r.status == other.status && r.stdout.equal(other.stdout) && maps.Equal(r.written, other.written)
}

func (r *run) differenceFrom(other *run) string {
	if r.status != other.status {
		return fmt.Sprintf("the exit status is %d, not %d%s", r.status, other.status, r.complaining())
	}
	if !r.stdout.equal(other.stdout) {
		return "the output " + r.stdout.differenceFrom(other.stdout)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.written)), maps.Keys(other.written))
	names = slices.DeleteFunc(names, func(name string) bool { return r.written[name] == other.written[name] })
	return fmt.Sprintf("the file %q is not the same", slices.Min(names))
}

// complaining returns the end of a sentence about an exit status.
func (r *run) complaining() string {
	if complaint := r.stderr.complaint(); complaint != "" {
		return fmt.Sprintf(", and its standard error has %.200q", complaint)
	}
	return ""
}

func (o *output) differenceFrom(other *output) string {
	next, stop := iter.Pull(linesOf(other.path))
	defer stop()
	number := 1
	for line := range linesOf(o.path) {
		switch expected, ok := next(); {
		case !ok:
			return fmt.Sprintf("goes on at line %d with %.60q", number, line)
		case line != expected:
			skip := sharedStart(line, expected)
			return fmt.Sprintf("has %.60q at line %d, not %.60q", line[skip:], number, expected[skip:])
		case len(line) < longestLine:
			number++
		}
	}
	if expected, ok := next(); ok {
		return fmt.Sprintf("ends before line %d, %.60q", number, expected)
	}
	return fmt.Sprintf("differs at its end, with %d bytes against %d", o.size, other.size)
}

// sharedStart returns how much of two lines to leave out, so that their first difference is in view.
func sharedStart(a, b string) (n int) {
	const context = 30
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n = max(0, n-context); n > 0 && !utf8.RuneStart(a[n]); n-- {
	}
	return n
}
