package check

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// suggestion finds the known name that an unknown one is most likely a slip for.
type suggestion struct {
	wrong, best string
	distance    int
}

// mostHints is how many errors in a file get advice, each piece of which may take a search of the whole class.
const mostHints = 100

func newSuggestion(wrong string) *suggestion {
	return &suggestion{wrong: wrong, distance: min(len(wrong)/3, 2) + 1}
}

func (s *suggestion) offer(name string) {
	const longest = 100 // The distance takes quadratic space.
	if name == s.wrong || len(name) > longest || len(name) > len(s.wrong)+2 || len(name) < len(s.wrong)-2 {
		return
	}
	if d := editDistance(strings.ToLower(s.wrong), strings.ToLower(name)); d < s.distance {
		s.best, s.distance = name, d
	}
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch row := rows[i]; {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = rows[i-1][j-1]
			default:
				row[j] = 1 + min(rows[i-1][j-1], rows[i-1][j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], rows[i-2][j-2]+1)
				}
			}
		}
	}
	return rows[len(a)][len(b)]
}

// offerMembers offers the accessible methods of a class, or its fields.
func (c *checker) offerMembers(s *suggestion, k *types.Class, methods bool) {
	for _, ancestor := range k.Ancestors() {
		owner := ancestor.Class()
		for _, m := range owner.Methods() {
			if methods && !m.IsConstructor() && c.canAccess(m.Flags, owner, nil) {
				s.offer(m.Name)
			}
		}
		for _, v := range owner.Fields() {
			if !methods && c.canAccess(v.Flags, owner, nil) {
				s.offer(v.Name)
			}
		}
	}
}

// hintMember returns a line of advice about an unknown method or variable, or "". A nil site stands for the scope.
func (c *checker) hintMember(site types.Type, name string, method bool) string {
	if c.info == nil || c.Diags.Errors() > mostHints {
		return "" // other classes may not have their members yet
	}
	s := newSuggestion(name)
	if k := types.ClassOf(types.Erasure(site)); k != nil {
		c.offerMembers(s, k, method)
	}
	for link := c.scope; link != nil && site == nil; link = link.outer {
		if _, variable := link.symbol.(*types.Var); variable && !method {
			s.offer(link.name)
		} else if link.member != nil {
			c.offerMembers(s, link.member.class, method)
		}
	}
	return s.hint()
}

// hintName returns a line of advice about an unknown simple name, or "".
func (c *checker) hintName(id *syntax.Ident, want meaning) string {
	if decl := c.endedScope(id); decl != nil && want&asValue != 0 {
		return types.Sprintf("\n  hint: '%s' is declared on line %d, in a scope that has ended", id.Name, c.File.Source.Line(decl.Pos))
	}
	hint := ""
	if want&asType != 0 {
		hint = c.hintImport(id.Name)
	}
	if want&asValue != 0 && hint == "" {
		hint = c.hintMember(nil, id.Name, false)
	}
	if want&asType != 0 && hint == "" {
		hint = c.hintClass(id.Name)
	}
	return hint
}

// hintImport looks for a class in the packages that are most often imported.
func (c *checker) hintImport(name string) string {
	for _, p := range [...]string{"java/util", "java/io", "java/util/function", "java/util/stream", "java/nio/file",
		"java/math", "java/time", "java/util/concurrent", "java/util/concurrent/atomic", "java/util/regex", "java/net"} {
		if k := c.visibleIn(c.u.Package(p), name); k != nil {
			return "\n  hint: add 'import " + k.QualifiedName() + ";'"
		}
	}
	return ""
}

// hintClass compares a name with the commonest classes of java.lang, and with those that the file declares or imports.
func (c *checker) hintClass(name string) string {
	s := newSuggestion(name)
	for _, k := range c.classes {
		s.offer(k.Simple)
	}
	for _, imp := range c.File.Imports {
		if single, ok := imp.Name.(*syntax.Select); ok && !imp.OnDemand && !imp.Static && !imp.Module {
			s.offer(single.Name)
		}
	}
	for common := range strings.FieldsSeq("String System Object Math Integer Long Double Boolean Character StringBuilder Thread " +
		"Exception RuntimeException IllegalArgumentException IllegalStateException Runnable Comparable Iterable Override") {
		s.offer(common)
	}
	return s.hint()
}

func (s *suggestion) hint() string {
	if s.best == "" {
		return ""
	}
	return "\n  hint: did you mean '" + s.best + "'?"
}

// endedScope returns the last declaration of a name earlier in the present method, or nil.
func (c *checker) endedScope(id *syntax.Ident) (found *syntax.VarDecl) {
	if c.member == nil || c.member.method == nil || c.member.method.Decl == nil || c.Diags.Errors() > mostHints {
		return nil
	}
	syntax.Inspect(c.member.method.Decl, func(n syntax.Node) bool {
		if decl, ok := n.(*syntax.VarDecl); ok && decl.Name == id.Name && decl.Pos < id.Pos {
			found = decl
		}
		return true
	})
	return found
}
