package explain

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Stage is one of the forms that a method takes.
type Stage string

// The stages, in order.
const (
	Tokens   Stage = "tokens"
	Tree     Stage = "tree"
	Types    Stage = "types"
	Bytecode Stage = "bytecode"
	IR       Stage = "ir"
	Assembly Stage = "asm"
)

// ParseStage checks the name of a stage.
func ParseStage(name string) (Stage, error) {
	if !slices.Contains([]Stage{Tokens, Tree, Types, Bytecode, IR, Assembly}, Stage(name)) {
		return "", fmt.Errorf("there is no stage %q: use tokens, tree, types, bytecode, ir or asm", name)
	}
	return Stage(name), nil
}

// NeedsRun reports whether the stage comes from Run, and not from Read.
func (s Stage) NeedsRun() bool { return s != Tokens && s != Tree && s != Types }

// WriteStage writes one stage of each method, with the source lines in the margin.
func (r *Report) WriteStage(w io.Writer, stage Stage) error {
	out := bufio.NewWriter(w)
	for _, m := range slices.SortedStableFunc(slices.Values(r.Methods), asWritten) {
		if stage.NeedsRun() && (r.Rejected || !m.asked) {
			continue
		}
		fmt.Fprintln(out, printable(m.Name))
		switch stage {
		case Tokens:
			m.writeRows(out, m.Tokens)
		case Tree:
			m.writeRows(out, m.Tree)
		case Types:
			m.writeRows(out, m.Types)
		case Bytecode:
			m.writeRows(out, m.Bytecode)
		default:
			m.writeCompilations(out, stage)
		}
		fmt.Fprintln(out)
	}
	if r.Unshown > 0 {
		fmt.Fprintf(out, "%d more methods are not shown. Name one with --method.\n", r.Unshown)
	}
	return out.Flush()
}

// asWritten is an order that does not depend on timing.
func asWritten(a, b *Method) int {
	return cmp.Or(cmp.Compare(a.place.class, b.place.class), slices.Compare(a.place.lines, b.place.lines),
		cmp.Compare(a.place.name, b.place.name), cmp.Compare(a.place.descriptor, b.place.descriptor))
}

func (m *Method) writeCompilations(out io.Writer, stage Stage) {
	fmt.Fprintln(out, m.Story)
	for _, c := range m.Compilations {
		fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(c.Title+"\n"+c.Note))
		if stage == Assembly {
			m.writeRows(out, c.Code)
			continue
		}
		m.writeRows(out, c.Inlining)
		for _, pass := range c.Passes {
			fmt.Fprintf(out, "after %q\n", pass.Name)
			for _, i := range pass.Rows {
				m.writeRows(out, c.Graph[i:i+1])
			}
		}
	}
	for _, row := range m.Deoptimizations {
		fmt.Fprintf(out, "\n%s\n", printable(row.Text))
	}
	if m.BreakEven != "" {
		fmt.Fprintf(out, "\n%s\n", m.BreakEven)
	}
}

func (m *Method) writeRows(out io.Writer, rows []Row) {
	for _, row := range rows {
		margin := ""
		if m.HasLines && row.Line > 0 {
			margin = strconv.Itoa(row.Line)
		}
		fmt.Fprintf(out, "%5s | %*s%s\n", margin, 2*row.Depth, "", printable(row.Text))
	}
}

// WriteErrors writes each error in the source, and the stage that caught it.
func (r *Report) WriteErrors(w io.Writer) {
	for _, mistake := range r.Errors {
		fmt.Fprintf(w, "%s, found this:\n%s", mistake.Stage, mistake.Text)
	}
}

// printable keeps a program's text from giving orders to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
