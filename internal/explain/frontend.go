package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// maxDepth bounds the indentation of a tree, whose chains of operators can be very long.
const maxDepth = 60

// sourceFile is one file at each stage of the source compiler.
type sourceFile struct {
	tree  *syntax.File
	diags *diag.List
	types []placedRow
	lines []string // once it has been shown
}

// placedRow is a text about the node at a position.
type placedRow struct {
	pos  syntax.Pos
	text string
}

func (f *sourceFile) name() string { return f.tree.Source.Name }

func (f *sourceFile) line(pos syntax.Pos) int {
	if pos < 0 {
		return 0
	}
	return f.tree.Source.Line(pos)
}

// methods yields each method that is declared, and the name of its class.
func (f *sourceFile) methods() iter.Seq2[string, *syntax.MethodDecl] {
	return func(yield func(string, *syntax.MethodDecl) bool) {
		more := true
		var search func(root syntax.Node, class string)
		search = func(root syntax.Node, class string) {
			syntax.Inspect(root, func(n syntax.Node) bool {
				if decl, ok := n.(*syntax.ClassDecl); ok && n != root {
					search(decl, strings.TrimPrefix(class+"."+decl.Name, "."))
					return false
				} else if decl, ok := n.(*syntax.MethodDecl); ok && more {
					more = yield(class, decl)
				}
				return more
			})
		}
		search(f.tree, f.packageName())
	}
}

func (f *sourceFile) packageName() string {
	if f.tree.Package == nil {
		return ""
	}
	return syntax.QualifiedName(f.tree.Package.Name)
}

// errors returns those of the file, in order.
func (f *sourceFile) errors() []diag.Diagnostic {
	found := slices.DeleteFunc(slices.Clone(f.diags.All()), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	return found
}

// show fills the panes of the source compiler with some parts of the file, which are in order. The source has the
// lines of the method's bytecode too.
func (f *sourceFile) show(m *Method, parts ...syntax.Node) {
	text, lines := f.tree.Source.Text, slices.Clone(m.place.lines)
	shown := syntax.Pos(0) // parts can overlap, as a and b do in "int a = 1, b = 2"
	for _, n := range parts {
		start, end := max(n.Head().Start, shown), n.Head().End
		if n == f.tree {
			start, end = 0, int32(len(text))
		}
		if end <= start {
			continue
		}
		shown = end
		for line, last := f.line(start), f.line(end-1); line <= last; line++ {
			lines = append(lines, line)
		}
		m.Tokens = f.appendTokens(m.Tokens, start, end)
		m.Tree = f.appendTree(m.Tree, n, 0)
		for _, row := range f.types {
			if start <= row.pos && row.pos < end {
				m.Types = append(m.Types, Row{Text: row.text, Line: f.line(row.pos)})
			}
		}
	}
	if f.lines == nil {
		f.lines = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF")), "\n")
	}
	slices.Sort(lines)
	m.Source = listLines(f.lines, slices.Compact(lines))
}

// listLines picks lines of a file by their numbers, and marks where it leaves some out.
func listLines(all []string, numbers []int) (rows []Row) {
	for i, number := range numbers {
		if number < 1 || number > len(all) {
			continue
		}
		if rows != nil && numbers[i-1] != number-1 {
			rows = append(rows, Row{Text: "    ⋮"})
		}
		rows = append(rows, Row{Text: all[number-1], Line: number})
	}
	return rows
}

func (f *sourceFile) appendTokens(rows []Row, start, end syntax.Pos) []Row {
	text := f.tree.Source.Text[start:end]
	for _, token := range scan.Tokens(diag.NewList(diag.NewSource("", text)), nil) {
		if token.Kind != scan.EOF {
			rows = append(rows, Row{Text: fmt.Sprintf("%-8s%s", tokenClass(token.Kind), excerpt(text, token.Pos, token.End)), Line: f.line(start + token.Pos)})
		}
	}
	return rows
}

func tokenClass(kind scan.Kind) string {
	switch {
	case kind == scan.Error:
		return "error"
	case kind == scan.Ident:
		return "name"
	case kind <= scan.StringLit, kind == scan.True, kind == scan.False, kind == scan.Null:
		return "literal"
	case kind <= scan.While:
		return "keyword"
	}
	return "symbol"
}

// excerpt returns a piece of text on one short line.
func excerpt(text string, start, end syntax.Pos) string {
	const longest = 40
	if start < 0 || end < start {
		return ""
	}
	text = text[start:end]
	kept := strings.ToValidUTF8(text[:min(len(text), longest)], "")
	if i := strings.IndexAny(kept, "\r\n"); i >= 0 {
		kept = kept[:i]
	}
	if kept != text {
		return kept + "…"
	}
	return text
}

func (f *sourceFile) appendTree(rows []Row, n syntax.Node, depth int) []Row {
	text := strings.TrimPrefix(fmt.Sprintf("%T %s", n, f.detail(n)), "*syntax.")
	rows = append(rows, Row{strings.TrimSpace(text), f.line(n.Head().Pos), min(depth, maxDepth)})
	syntax.Inspect(n, func(child syntax.Node) bool {
		if child != n {
			rows = f.appendTree(rows, child, depth+1)
		}
		return child == n
	})
	return rows
}

// detail returns what a node has that its children do not show.
func (f *sourceFile) detail(n syntax.Node) string {
	switch n := n.(type) {
	case *syntax.ClassDecl:
		return n.Name
	case *syntax.MethodDecl:
		return n.Name
	case *syntax.VarDecl:
		return n.Name
	case *syntax.Select:
		return n.Name
	case *syntax.Unary:
		return n.Op.String()
	case *syntax.Binary:
		return n.Op.String()
	case *syntax.Assign:
		return strings.TrimSpace(excerpt(f.tree.Source.Text, n.Pos, n.Value.Head().Start))
	}
	leaf := true
	syntax.Inspect(n, func(child syntax.Node) bool {
		leaf = leaf && child == n
		return leaf
	})
	if leaf {
		return excerpt(f.tree.Source.Text, n.Head().Start, n.Head().End)
	}
	return ""
}

// listTypes gives the type of each variable and expression, its value if that is constant, and the method that it calls.
func listTypes(info *types.Info) (rows []placedRow) {
	syntax.Inspect(info.File, func(n syntax.Node) bool {
		head, text := n.Head(), ""
		if decl, ok := n.(*syntax.VarDecl); ok {
			if v := info.VarOf(decl); v != nil && v.Type != nil {
				text = fmt.Sprintf("%s : %s, declared here", decl.Name, v.Type)
			}
		} else if _, ok := n.(syntax.Expr); ok && info.TypeOf(n) != nil {
			written, t := excerpt(info.File.Source.Text, head.Start, head.End), info.TypeOf(n).String()
			if _, paren := n.(*syntax.Paren); written != t && !paren {
				text = written + " : " + t + describeOutcome(info, n)
			}
		}
		if text != "" {
			rows = append(rows, placedRow{head.Pos, text})
		}
		return true
	})
	return rows
}

func describeOutcome(info *types.Info, n syntax.Node) string {
	switch n.(type) {
	case *syntax.Literal:
		return ""
	case *syntax.Call, *syntax.New:
		if call := info.CallOf(n); call != nil && call.Method != nil {
			return ", calls " + call.Method.String()
		}
	}
	switch value := info.ConstOf(n).(type) {
	case nil:
		return ""
	case string:
		return ", always " + strconv.Quote(excerpt(value, 0, int32(len(value))))
	default:
		return fmt.Sprint(", always ", value)
	}
}
