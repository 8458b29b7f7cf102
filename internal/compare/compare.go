// Package compare runs one program by each route, checks that the results agree, and reports what each route cost. See
// docs/compare.md.
//
// Invariants:
//   - Every figure is measured on a process of its own, and only one runs at a time. A timed run has no logging on.
//   - Every run starts from the same input and the same files, and none touches the user's cache.
//   - This process stays small, because Linux counts its memory at the fork towards a child's peak. So outputs go to
//     files, and even translating the source is left to a child.
package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Request says what to compare.
type Request struct {
	Options *options.Options
	JDK     classpath.JDK
	Routes  []Route
	// Bromo and Java are the executables to measure.
	Bromo, Java string
	// Translator gives the arguments with which Bromo calls Translate for this program and a folder.
	Translator func(folder string) []string
	// Runs is how often to time each route. Zero repeats only those that are quick.
	Runs    int
	Timeout time.Duration
	// InPlace runs the program in the working folder itself, and not in a copy.
	InPlace     bool
	Stdin       io.Reader
	Environment []string
	Progress    io.Writer
}

// Report is the outcome. Its JSON form is what --json prints.
type Report struct {
	Program string `json:"program"`
	// Agree is set if every route that was not skipped finished, with the same result.
	Agree bool `json:"agree"`
	// Source is the time to translate the source to classes, which all routes then share.
	Source *Milliseconds `json:"source_ms,omitempty"`
	Routes []*Result     `json:"routes"`
	Notes  []string      `json:"notes,omitempty"`
}

// Result is what one route did. A figure that was not measured is nil.
type Result struct {
	Route   Route   `json:"route"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`

	Ahead      *Milliseconds `json:"ahead_ms,omitempty"`
	JIT        *Milliseconds `json:"jit_ms,omitempty"`
	StartUp    *Milliseconds `json:"startup_ms,omitempty"`
	Total      *Milliseconds `json:"total_ms,omitempty"`
	PeakMemory int64         `json:"peak_memory_bytes,omitempty"`
	ExitStatus *int          `json:"exit_status,omitempty"`
	// Runs has the total of each timed run. The other figures are those of the median one.
	Runs []Milliseconds `json:"runs_ms,omitempty"`
	// Compiled counts compilations, and Printed lines of standard output.
	Compiled []Point `json:"compiled,omitempty"`
	Printed  []Point `json:"printed,omitempty"`

	median *run // nil unless the route finished
}

// Milliseconds is a time, to the microsecond.
type Milliseconds float64

func milliseconds(d time.Duration) Milliseconds { return Milliseconds(d.Microseconds()) / 1000 }

// session holds what the routes of one comparison share.
type session struct {
	Request
	scratch string
	program program
	folder  *folder
	input   *replay
	report  Report
	started int // processes
}

// Run makes the comparison. A route that fails is part of the report, and no error.
func Run(ctx context.Context, request Request) (report *Report, err error) {
	s := &session{Request: request, report: Report{Program: request.Options.Main}}
	if s.scratch, err = os.MkdirTemp("", "bromo-compare"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.scratch)) }()
	if s.scratch, err = filepath.Abs(s.scratch); err != nil {
		return nil, err
	}
	s.Environment = append(slices.DeleteFunc(slices.Clone(s.Environment), isDecidedHere),
		"BROMO_JDK="+s.JDK.Home, "BROMO_CACHE="+s.inScratch("cache"), "BROMO_LEARN=off")
	if s.input, err = newReplay(s.Stdin, s.inScratch("stdin")); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.input.Close()) }()
	if err := s.prepareProgram(ctx); err != nil {
		return nil, err
	}
	if s.folder = new(folder); !s.InPlace {
		if s.folder, err = copyWorkingFolder(s.inScratch("work")); err != nil {
			s.note("The program ran in an empty folder, as %v. With --in-place it runs in this one.", err)
		}
	}
	for _, route := range s.Routes {
		result := &Result{Route: route}
		s.report.Routes = append(s.report.Routes, result)
		fmt.Fprintf(s.Progress, "Measuring %s\n", route)
		if err := s.measure(ctx, result); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			result.Verdict, result.Detail = Failed, err.Error()
		}
	}
	s.judge()
	return &s.report, nil
}

// isDecidedHere picks the variables that would make routes unlike. Request.Options holds the options that were in them.
func isDecidedHere(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"BROMO_JIT", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}, name)
}

func (s *session) inScratch(name string) string { return filepath.Join(s.scratch, name) }

func (s *session) note(format string, args ...any) {
	s.report.Notes = append(s.report.Notes, fmt.Sprintf(format, args...))
}
