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
	var shown [diag.Warning + 1]int
	most := [...]int{diag.Error: options.MaxErrors, diag.Warning: options.MaxWarnings}
	for _, d := range r.Diagnostics {
		if shown[d.Severity] < most[d.Severity] && (d.Severity == diag.Error || !options.NoWarn) {
			shown[d.Severity]++
			fmt.Fprint(w, d.Render(colour))
		}
	}
	if options.Werror && shown[diag.Warning] > 0 && r.Errors == 0 {
		shown[diag.Error]++
		fmt.Fprintln(w, "error: warnings found and -Werror specified")
	}
	for severity, n := range shown {
		if n == 1 {
			fmt.Fprintf(w, "1 %s\n", diag.Severity(severity))
		} else if n > 1 {
			fmt.Fprintf(w, "%d %ss\n", n, diag.Severity(severity))
		}
	}
	if r.Errors > shown[diag.Error] {
		fmt.Fprintf(w, "only showing the first %d errors, of %d total; use -Xmaxerrs if you would like to see more\n",
			shown[diag.Error], r.Errors)
	}
	return shown[diag.Error] == 0
}
