package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
)

type table struct {
	title string
	rows  []row
}

type row struct {
	program     string
	bromo, java time.Duration
}

// speed is above 1 if bromo is faster.
func (r row) speed() float64 { return float64(r.java) / float64(r.bromo) }

// write prints Markdown, with bromo's worst result first.
func (t table) write(w io.Writer) {
	fmt.Fprintf(w, "| %-26s | bromo, ms |  java, ms | Speed |\n|%s|----------:|----------:|------:|\n", t.title, "----------------------------")
	logSum := 0.0
	for _, r := range slices.SortedFunc(slices.Values(t.rows), func(a, b row) int { return cmp.Compare(a.speed(), b.speed()) }) {
		fmt.Fprintf(w, "| %-26s | %9.2f | %9.2f | %5.2f |\n", r.program, 1000*r.bromo.Seconds(), 1000*r.java.Seconds(), r.speed())
		logSum += math.Log(r.speed())
	}
	if len(t.rows) > 1 {
		fmt.Fprintf(w, "| %-26s | %9s | %9s | %5.2f |\n", "Geometric mean", "", "", math.Exp(logSum/float64(len(t.rows))))
	}
	fmt.Fprintln(w)
}
