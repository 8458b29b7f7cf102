package java

import (
	"fmt"
	"io"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/emit"
)

// Result is the outcome of a compilation.
type Result struct {
	Diagnostics []diag.Diagnostic // by file, and in each by position
	Errors      int
	Classes     []Class // empty if there are errors
}

// Class is a class file and the source that it came from.
type Class struct {
	emit.Class
	Source, Module string
}

// Report prints the diagnostics and their totals, and says whether the compilation succeeded.
func (r *Result) Report(w io.Writer, options *Options, colour bool) bool {
	var found [diag.Note]int
	most := [...]int{diag.Error: options.MaxErrors, diag.Warning: options.MaxWarnings}
	for _, d := range r.Diagnostics {
		if d.Severity == diag.Note || d.Severity == diag.Warning && options.NoWarn && d.Lint&diag.Mandatory == 0 {
			continue
		}
		if found[d.Severity]++; found[d.Severity] <= most[d.Severity] {
			fmt.Fprint(w, d.Render(colour))
		}
	}
	if options.Werror && found[diag.Warning] > 0 && r.Errors == 0 {
		found[diag.Error]++
		fmt.Fprintln(w, "error: warnings found and -Werror specified")
	}
	for _, note := range diag.Summary(r.Diagnostics) {
		fmt.Fprintln(w, note)
	}
	for severity, n := range found {
		if n = min(n, most[severity]); n == 1 {
			fmt.Fprintf(w, "1 %s\n", diag.Severity(severity))
		} else if n > 1 {
			fmt.Fprintf(w, "%d %ss\n", n, diag.Severity(severity))
		}
	}
	for severity, option := range [...]string{"-Xmaxerrs", "-Xmaxwarns"} {
		if found[severity] > most[severity] {
			fmt.Fprintf(w, "only showing the first %d %ss, of %d total; use %s if you would like to see more\n",
				most[severity], diag.Severity(severity), found[severity], option)
		}
	}
	return found[diag.Error] == 0
}
