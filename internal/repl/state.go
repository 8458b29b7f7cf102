package repl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// state is what the snippets since the last reset amount to.
type state struct {
	*compiler
	snippets []*snippet
	imports  []*snippet
	// declared has the active variables, methods and classes, by name.
	declared map[string][]*snippet
	// mentioners has the active declarations whose text has an identifier.
	mentioners map[string]map[*snippet]bool
	// retired has dropped variables and methods, by title. If one comes back, the classes that used it still fit.
	retired map[string]*snippet
	// owners tells which snippet a generated top-level class stands for.
	owners map[string]*snippet
	// loaded has the classes of each class snippet's holder, as the engine runs them.
	loaded map[string]*loadedClasses
	// replay has the input that /reload enters again.
	replay []string

	lastID    map[string]int // by prefix
	lastClass int
}

func newState(c *compiler) *state {
	return &state{
		compiler: c, declared: map[string][]*snippet{}, mentioners: map[string]map[*snippet]bool{},
		retired: map[string]*snippet{}, owners: map[string]*snippet{}, loaded: map[string]*loadedClasses{}, lastID: map[string]int{},
	}
}

func (st *state) newClassName() string {
	st.lastClass++
	return classPrefix + strconv.Itoa(st.lastClass)
}

// ownerOf returns the snippet that a class was generated for, or nil.
func (st *state) ownerOf(class string) *snippet {
	if !strings.HasPrefix(class, classPrefix) {
		return nil
	}
	number, _, _ := strings.Cut(class[len(classPrefix):], "$")
	return st.owners[classPrefix+number]
}

func (st *state) nextID(prefix string) string { return prefix + strconv.Itoa(st.lastID[prefix]+1) }

// list gives a snippet its id.
func (st *state) list(s *snippet, prefix string) {
	s.id, s.order = st.nextID(prefix), len(st.snippets)
	st.lastID[prefix]++
	st.snippets = append(st.snippets, s)
}

// enter makes a declaration or an import visible to what is compiled next.
func (st *state) enter(s *snippet) {
	if s.kind == importation {
		st.imports = append(st.imports, s)
		return
	}
	st.declared[s.name] = append(st.declared[s.name], s)
	for _, name := range s.needs() {
		if st.mentioners[name] == nil {
			st.mentioners[name] = map[*snippet]bool{}
		}
		st.mentioners[name][s] = true
	}
}

// remove undoes enter.
func (st *state) remove(s *snippet) {
	is := func(other *snippet) bool { return other == s }
	if s.kind == importation {
		st.imports = slices.DeleteFunc(st.imports, is)
		return
	}
	st.declared[s.name] = slices.DeleteFunc(st.declared[s.name], is)
	for _, name := range s.needs() {
		delete(st.mentioners[name], s)
	}
}

// needs returns the names that a declaration may depend on. A variable's initializer has run, and needs nothing.
func (s *snippet) needs() []string {
	if s.kind != variable {
		return s.mentions
	}
	if decl, ok := s.node.(*syntax.VarDecl); ok && decl.Type != nil {
		return identifiers(s.typeText(decl.Type))
	}
	return identifiers(s.sourceType)
}

// named returns the first active declaration of a kind and name, or nil.
func (st *state) named(k kind, name string) *snippet {
	for _, s := range st.declared[name] {
		if s.kind == k {
			return s
		}
	}
	return nil
}

// dependents returns the declarations that could be affected if a name changed its meaning, in order.
func (st *state) dependents(name string) []*snippet {
	found := slices.DeleteFunc(slices.Collect(maps.Keys(st.mentioners[name])), func(s *snippet) bool {
		return s.problems == nil && !slices.Contains(s.uses, name)
	})
	slices.SortFunc(found, func(a, b *snippet) int { return cmp.Compare(a.order, b.order) })
	return found
}

// importsFor spells the imports that make names mean what they do in the session, and lists those that are the
// session's own. With onlyClasses, it leaves out variables and methods.
func (st *state) importsFor(names []string, onlyClasses bool) (imports string, uses []string) {
	var b strings.Builder
	for _, s := range st.imports {
		imp, simple := s.node.(*syntax.Import), s.name[strings.LastIndexByte(s.name, '.')+1:]
		if imp.Module || imp.OnDemand || slices.Contains(names, simple) && !st.hides(imp, simple) {
			b.WriteString("import " + when(imp.Static, "static ") + when(imp.Module, "module ") + s.name + "; ")
		}
	}
	for _, name := range names {
		for _, s := range st.declared[name] {
			if s.holder != "" && (s.kind == class || !onlyClasses) {
				b.WriteString("import static " + packageName + "." + simpleName(s.holder) + "." + name + "; ")
				uses = append(uses, name)
			}
		}
	}
	return b.String(), uses
}

// hides reports whether a declaration takes the place of what an import of one name brings in.
func (st *state) hides(imp *syntax.Import, name string) bool {
	return st.named(class, name) != nil || imp.Static && st.named(variable, name) != nil
}

// unitFor starts a unit that sees all that a snippet mentions.
func (st *state) unitFor(s *snippet, class string) *unit {
	imports, uses := st.importsFor(s.mentions, false)
	if s.kind != variable {
		s.uses = uses
	}
	return newUnit(s, class, imports)
}

// headerFor makes a unit that gives the type of a variable or a method.
func (st *state) headerFor(s *snippet, class string) *unit {
	imports, uses := st.importsFor(s.needs(), true)
	if s.kind == method {
		return newUnit(s, class, imports).methodHolder()
	}
	s.uses = uses
	return newUnit(s, class, imports).field()
}
