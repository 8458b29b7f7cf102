// Package explain runs a program, listens to the events of every stage, and tells what happened to its code: as a page,
// or one stage as text. See docs/explain.md.
//
// Invariants:
//   - All that a Report holds comes from the run. Work that is done afterwards, to show more, is marked so.
//   - What is kept, and the work of keeping it, is bounded whatever the size of the program.
//   - The program's text is only ever data: the page gets it as JSON, and makes text nodes of it.
package explain

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Request says what to explain.
type Request struct {
	Options *options.Options
	JDK     classpath.JDK
	// Method picks the methods to show. If it is empty, they are the hottest and the program's own.
	Method Filter
	// SourcePath has the folders with the sources of a program that is run from class files.
	SourcePath []string
	// Origin is the file that the program's classes were made from, if it is in another language than Java.
	Origin *Origin
}

// Run runs the program, as launch.Run does, and returns what there is to tell.
func Run(request Request) (*Report, error) {
	if origin := request.Origin; origin != nil && origin.Fault != nil {
		return origin.rejection(), nil
	}
	sources, err := readSources(request)
	if err != nil {
		return nil, err
	}
	r := newRecorder(request.Method)
	status, err := launch.Watch(request.Options, request.JDK, r.attach)
	if err != nil {
		return nil, err
	}
	if r.report == nil || status != 0 && !r.inMain && len(r.ownClasses) == 0 && !sources.rejected {
		return nil, errors.New("the program did not start, so there is nothing to explain")
	}
	report := r.report
	report.Program, report.Status = filepath.Base(request.Options.Main), status
	if request.Origin != nil {
		report.Program = filepath.Base(request.Origin.Name)
	}
	if status != 0 {
		report.Errors = sources.errors()
	}
	if sources.rejected {
		*report = Report{Program: report.Program, Status: status, Errors: report.Errors, Methods: sources.asMethods((*sourceFile).aroundErrors), Rejected: true}
		return report, nil
	}
	for _, m := range report.Methods {
		sources.complete(m)
	}
	report.Route, err = drawRoute(request, report)
	if len(report.Methods) == 0 && request.Method != "" {
		err = request.Method.unmatched()
	}
	return report, err
}

// Read takes a program through the source compiler alone, for the stages that need no run.
func Read(request Request) (*Report, error) {
	if request.Options.Mode != options.ModeSource {
		return nil, errors.New("that stage needs a Java source file, such as Main.java")
	}
	sources, err := readSources(request)
	if err != nil {
		return nil, err
	}
	report := &Report{Methods: sources.asMethods(whole)}
	if sources.rejected {
		report.Status, report.Errors, report.Rejected = 1, sources.errors(), true
	}
	if request.Method != "" {
		if report.Methods = sources.declared(request.Method); report.Methods == nil && !report.Rejected {
			return nil, request.Method.unmatched()
		}
	}
	return report, nil
}

func (f Filter) unmatched() error {
	return fmt.Errorf("--method %s: there is no such method in what was read or loaded; name one as sum, Main.sum or java.lang.String::hashCode", string(f))
}
