package compare

import (
	"fmt"
	"strings"
)

// String lays the report out for a terminal.
func (r *Report) String() string {
	var out strings.Builder
	if r.Source != nil {
		fmt.Fprintf(&out, "Translating %s to bytecode took %s. Every route ran those classes.\n\n", r.Program, r.Source.show())
	}
	const row = "%-12s%10s%10s%11s%11s%10s%6s  %s\n"
	fmt.Fprintf(&out, "%28s\n"+row, "translation", "route", "ahead", "JIT", "start-up", "total", "memory", "runs", "result")
	var remarks []string
	for _, route := range r.Routes {
		memory := "-"
		if route.PeakMemory > 0 {
			memory = fmt.Sprintf("%.0f MB", float64(route.PeakMemory)/(1<<20))
		}
		fmt.Fprintf(&out, row, route.Route, route.Ahead.show(), route.JIT.show(), route.StartUp.show(), route.Total.show(),
			memory, fmt.Sprint(len(route.Runs)), route.Verdict)
		if route.Detail != "" {
			remarks = append(remarks, fmt.Sprintf("%s %s: %s", route.Route, route.Verdict, route.Detail))
		}
	}
	for _, p := range []plot{compilationsPlot(r.Routes), pacePlot(r.Routes)} {
		p.draw(&out)
	}
	fmt.Fprintln(&out)
	for _, remark := range append(remarks, r.Notes...) {
		fmt.Fprintln(&out, remark)
	}
	if r.Agree {
		fmt.Fprintln(&out, "The routes that ran agree.")
	} else {
		fmt.Fprintln(&out, "The routes did not all finish with the same result.")
	}
	return out.String()
}

func (m *Milliseconds) show() string {
	switch {
	case m == nil:
		return "-"
	case *m >= 1000:
		return fmt.Sprintf("%.2f s", *m/1000)
	case *m >= 100 || *m == Milliseconds(int(*m)):
		return fmt.Sprintf("%.0f ms", *m)
	case *m >= 1:
		return fmt.Sprintf("%.1f ms", *m)
	}
	return fmt.Sprintf("%.2g ms", *m)
}
