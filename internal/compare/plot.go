package compare

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
)

const plotColumns, plotRows = 64, 13

// plot is a chart in characters, with a letter for each route. Its axes span its points.
type plot struct {
	title          string
	series         []series
	labelX, labelY func(float64) string
}

type series struct {
	route  Route
	points []xy // from left to right
}

type xy struct{ x, y float64 }

func timeLabel(ms float64) string { return new(Milliseconds(ms)).show() }
func countLabel(n float64) string { return fmt.Sprintf("%.0f", n) }

func compilationsPlot(results []*Result) plot {
	p := plot{title: "Warm-up: methods compiled, against time", labelX: timeLabel, labelY: countLabel}
	for _, r := range results {
		s := series{r.Route, []xy{{0, 0}}}
		for _, point := range r.Compiled {
			s.points = append(s.points, xy{float64(point.Time), float64(point.Count)})
		}
		if len(r.Compiled) > 0 {
			p.series = append(p.series, s)
		}
	}
	return p
}

// pacePlot is the warm-up curve of a program that prints a line for each round of its work.
func pacePlot(results []*Result) plot {
	const leastPoints, clockStep = 5, 0.001
	p := plot{
		title:  "Warm-up: time to print a line (log scale), against its number",
		labelX: countLabel, labelY: func(y float64) string { return timeLabel(math.Exp(y)) },
	}
	for _, r := range results {
		s, before := series{route: r.Route}, Point{}
		for i, point := range r.Printed {
			if point.Count-before.Count < before.Count/3 && i < len(r.Printed)-1 {
				continue // later lines are averaged in ever larger groups, which smooths the noise
			}
			each := max(clockStep, float64(point.Time-before.Time)) / float64(point.Count-before.Count)
			s.points, before = append(s.points, xy{float64(point.Count), math.Log(each)}), point
		}
		if len(s.points) >= leastPoints {
			p.series = append(p.series, s)
		}
	}
	return p
}

func (r Route) letter() byte {
	if r == Built {
		return 'x' // for executable: b is the baseline's
	}
	return r[0]
}

func (p plot) draw(out io.Writer) {
	if len(p.series) == 0 {
		return
	}
	low, high := p.series[0].points[0], p.series[0].points[0]
	var legend []string
	for _, s := range p.series {
		legend = append(legend, fmt.Sprintf("%c %s", s.route.letter(), s.route))
		for _, point := range s.points {
			low, high = xy{min(low.x, point.x), min(low.y, point.y)}, xy{max(high.x, point.x), max(high.y, point.y)}
		}
	}
	fmt.Fprintf(out, "\n%s\n", p.title)
	for row, marks := range p.grid(low, high) {
		label := ""
		if row%(plotRows/3) == 0 {
			label = p.labelY(high.y - (high.y-low.y)*float64(row)/(plotRows-1))
		}
		fmt.Fprintf(out, "%10s |%s\n", label, bytes.TrimRight(marks, " "))
	}
	fmt.Fprintf(out, "%10s +%s\n", "", strings.Repeat("-", plotColumns))
	fmt.Fprintf(out, "%12s%-*s%*s\n", "", plotColumns/2, p.labelX(low.x), plotColumns/2, p.labelX(high.x))
	fmt.Fprintf(out, "%12s%s, * several\n", "", strings.Join(legend, ", "))
}

// grid marks the points of each series, and joins them with straight lines.
func (p plot) grid(low, high xy) (rows [plotRows][]byte) {
	for i := range rows {
		rows[i] = bytes.Repeat([]byte(" "), plotColumns)
	}
	cell := func(value, low, high float64, cells int) int {
		return int(math.Round((value - low) / max(high-low, math.SmallestNonzeroFloat64) * float64(cells-1)))
	}
	for _, s := range p.series {
		for i, to := range s.points[1:] {
			from := s.points[i]
			first, last := cell(from.x, low.x, high.x, plotColumns), cell(to.x, low.x, high.x, plotColumns)
			for column := first; column <= last; column++ {
				y := to.y - (to.y-from.y)*float64(last-column)/float64(max(1, last-first))
				mark := &rows[plotRows-1-min(max(cell(y, low.y, high.y, plotRows), 0), plotRows-1)][column]
				if *mark == ' ' {
					*mark = s.route.letter()
				} else if *mark != s.route.letter() {
					*mark = '*'
				}
			}
		}
	}
	return rows
}
