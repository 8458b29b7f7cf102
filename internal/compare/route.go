package compare

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/launch"
)

// Route is one way to run a program.
type Route string

// The routes. The first three boot without the cache, so that they show their tier alone.
const (
	Interpreter Route = "interpreter"
	Baseline    Route = "baseline"
	Tiered      Route = "tiered"
	Cached      Route = "cached"
	Built       Route = "built"
	Java        Route = "java"
)

// ParseRoutes reads a list with commas. An empty one is every route.
func ParseRoutes(list string) (routes []Route, err error) {
	all := []Route{Interpreter, Baseline, Tiered, Cached, Built, Java}
	if list == "" {
		return all, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		route := Route(strings.TrimSpace(name))
		if !slices.Contains(all, route) {
			return nil, fmt.Errorf("there is no route %q; the routes are %s", route, all)
		}
		if !slices.Contains(routes, route) {
			routes = append(routes, route)
		}
	}
	return routes, nil
}

// Unless told how often, a route is timed up to usualRuns times, for as long as that has taken less than repeatWithin.
const (
	usualRuns                 = 3
	repeatWithin Milliseconds = 2000
)

// measure fills in the figures of a route.
func (s *session) measure(ctx context.Context, result *Result) error {
	route := result.Route
	if _, err := exec.LookPath(s.Java); route == Java && err != nil {
		result.Verdict, result.Detail = Skipped, fmt.Sprintf("there is no %s; --java names another", s.Java)
		return nil
	}
	if err := s.workAhead(ctx, result); err != nil {
		return err
	}
	dry := s.command(route)
	if dry.environment = []string{launch.DryRunVariable + "=1"}; route == Java {
		dry = s.command(route, "--dry-run")
	}
	var startUps []Milliseconds
	for range usualRuns {
		r, err := s.mustSucceed(ctx, "starting", dry)
		if err != nil {
			return err
		}
		startUps = append(startUps, r.total)
	}
	slices.Sort(startUps)
	result.StartUp = &startUps[len(startUps)/2]
	if err := s.timeRuns(ctx, result); err != nil {
		return err
	}
	if route != Interpreter {
		if err := s.watchCompiler(ctx, result); err != nil {
			s.note("The compiler of %s was not measured: %v.", route, err)
		}
	}
	return nil
}

// command runs the program by a route. A built executable has its options inside, and takes no more.
func (s *session) command(route Route, options ...string) command {
	switch route {
	case Built:
		return command{path: s.inScratch("built"), args: s.Options.Args, isProgram: true}
	case Java:
		return command{path: s.Java, args: s.program.with(options...), isProgram: true}
	case Interpreter:
		options = append(options, "--cache=off", "-Xint")
	case Baseline:
		options = append(options, "--cache=off", "-XX:TieredStopAtLevel=1")
	case Tiered:
		options = append(options, "--cache=off")
	}
	return command{path: s.Bromo, args: append([]string{"run"}, s.program.with(options...)...), isProgram: true}
}

// workAhead makes the image or the executable that a route starts from. Each learns from one run of the program.
func (s *session) workAhead(ctx context.Context, result *Result) error {
	switch result.Route {
	case Built:
		args := slices.Concat([]string{"build", "-o", s.inScratch("built"), "--train"}, s.program.options, s.program.carried)
		r, err := s.mustSucceed(ctx, "building", command{path: s.Bromo, args: args, isProgram: true})
		if err != nil {
			return err
		}
		result.Ahead = &r.total
	case Cached:
		warm, err := s.mustSucceed(ctx, "filling the cache", command{path: s.Bromo, args: append([]string{"cache", "warm"}, s.program.options...)})
		if err != nil {
			s.note("The cached route had to boot, because %v", err)
			return nil
		}
		learn := s.command(Cached)
		learn.environment = []string{"BROMO_LEARN=wait"}
		r, err := s.spawn(ctx, learn)
		if err != nil {
			return err
		}
		result.Ahead = new(warm.total + r.total)
	}
	return nil
}

func (s *session) timeRuns(ctx context.Context, result *Result) error {
	var runs []*run
	var spent Milliseconds
	for len(runs) < cmp.Or(s.Runs, usualRuns) && (s.Runs > 0 || spent < repeatWithin) {
		r, err := s.spawn(ctx, s.command(result.Route))
		if err != nil {
			return err
		}
		runs, result.Runs, spent = append(runs, r), append(result.Runs, r.total), spent+r.total
		if result.Verdict != Varies && !r.agreesWith(runs[0]) {
			result.Verdict, result.Detail = Varies, "its own runs differ: "+r.differenceFrom(runs[0])
		}
	}
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Compare(a.total, b.total) })
	r := runs[(len(runs)-1)/2]
	result.median, result.Total, result.PeakMemory, result.ExitStatus = r, &r.total, r.peakMemory, &r.status
	result.Printed = r.stdout.lines.points()
	return nil
}

func (s *session) mustSucceed(ctx context.Context, doing string, c command) (*run, error) {
	r, err := s.spawn(ctx, c)
	if err == nil && r.status != 0 {
		err = fmt.Errorf("status %d: %s", r.status, cmp.Or(r.stderr.complaint(), r.stdout.complaint()))
	}
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", doing, err)
	}
	return r, nil
}
