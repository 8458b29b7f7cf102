package repl

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// cursorName stands for the word at the cursor while the text before it is checked.
const cursorName = "cursor$"

// completer knows what the JDK's packages hold.
type completer struct {
	// children has the classes of each package, and its subpackages with a dot after each.
	children map[string][]string
	// path is the class path, once it has been opened for listing.
	path classpath.Path
}

func (c *completer) index(image *classpath.Image, graph *modules.Graph) {
	c.children = map[string][]string{}
	exported := map[string]bool{}
	for resource := range image.Names() { // a damaged image only offers less
		file, isClass := strings.CutSuffix(resource.Name, ".class")
		pkg, name := path.Split(file)
		if pkg = strings.TrimSuffix(pkg, "/"); !isClass || strings.ContainsAny(name, "$-") {
			continue
		}
		if _, known := exported[pkg]; !known {
			exported[pkg] = graph.Conceals(resource.Module, pkg, modules.Unnamed) == ""
			for inner := pkg; exported[pkg] && inner != ""; {
				outer, last := path.Split(inner)
				inner = strings.TrimSuffix(outer, "/")
				c.children[inner] = append(c.children[inner], last+".")
			}
		}
		if exported[pkg] {
			c.children[pkg] = append(c.children[pkg], name)
		}
	}
}

// completion gathers the candidates for one word.
type completion struct {
	*repl
	prefix string
	u      *types.Universe
	found  []string
}

// complete returns where the word that ends a line starts, and what it could be.
func (r *repl) complete(line string) (start int, candidates []string) {
	c := &completion{repl: r}
	if r.pending.Len() == 0 && isCommand(line) {
		start = strings.LastIndexAny(line, " \t") + 1
		c.prefix = line[start:]
		c.command(line)
	} else {
		for start = len(line); start > 0; {
			last, size := utf8.DecodeLastRuneInString(line[:start])
			if !scan.IsNamePart(last) {
				break
			}
			start -= size
		}
		c.prefix = line[start:]
		c.code(r.pending.String() + line[:start])
	}
	slices.Sort(c.found)
	found := slices.Compact(c.found)
	// A method without parameters needs no entry of its own beside an overload.
	return start, slices.DeleteFunc(slices.Clone(found), func(word string) bool {
		open, closed := strings.CutSuffix(word, ")")
		return closed && slices.Contains(found, open)
	})
}

func (c *completion) offer(word string) {
	if strings.HasPrefix(word, c.prefix) {
		c.found = append(c.found, word)
	}
}

func (c *completion) command(line string) {
	name, _ := firstWord(line)
	switch matches := commandsLike(name); {
	case name == line:
		for _, match := range matches {
			c.offer(match.name + " ")
		}
	case len(matches) != 1:
	case strings.Contains(matches[0].arguments, "<name"):
		for _, s := range c.where(func(s *snippet) bool { return s.status == active && s.kind >= variable }) {
			c.offer(s.name)
		}
	case strings.Contains(matches[0].arguments, "<file"), strings.Contains(matches[0].arguments, "<path"):
		folder, _ := filepath.Split(c.prefix)
		files, _ := os.ReadDir(filepath.Clean(c.fileName(folder)))
		for _, file := range files {
			c.offer(folder + file.Name() + when(file.IsDir(), "/"))
		}
	case matches[0].name == "/set" && !strings.Contains(line, "feedback "):
		c.offer("feedback ")
	case matches[0].name == "/set":
		for name := range strings.FieldsSeq(modeNames) {
			c.offer(name)
		}
	}
}

// code offers what can follow some text.
func (c *completion) code(before string) {
	all := tokens(before + cursorName)
	if len(all) < 2 || all[len(all)-2].Text != cursorName { // in a string or a comment
		return
	}
	if c.u = types.NewUniverse(c.modules); c.completer.children == nil {
		c.completer.index(c.image, c.modules)
	}
	if c.completer.path == nil {
		c.completer.path, _ = classpath.OpenPath(c.classPath) // one that has been damaged since offers nothing
	}
	all = all[:len(all)-2]
	var qualifier []string
	for n := len(all); n >= 2 && all[n-1].Kind == scan.Dot && all[n-2].Kind == scan.Ident; n = len(all) {
		qualifier, all = slices.Insert(qualifier, 0, all[n-2].Text), all[:n-2]
	}
	previous := scan.EOF
	if len(all) > 0 {
		previous = all[len(all)-1].Kind
	}
	isImport := previous == scan.Import || previous == scan.Static && len(all) > 1 && all[len(all)-2].Kind == scan.Import
	isReference := qualifier == nil && previous == scan.ColonColon
	switch {
	case previous == scan.Dot || isReference:
		c.members(before, isReference)
	case qualifier == nil && !isImport:
		c.simpleNames(before, previous == scan.New)
	case isImport || previous == scan.New:
		c.packageMembers(strings.Join(qualifier, "/"), true)
		if qualifier != nil {
			c.members(strings.Join(qualifier, ".")+".", true)
		}
	default:
		if c.members(before, false); c.found == nil {
			c.packageMembers(strings.Join(qualifier, "/"), true)
		}
	}
}

func (c *completion) packageMembers(pkg string, withPackages bool) {
	names := slices.Clone(c.completer.children[pkg])
	for _, entry := range c.completer.path {
		files, _ := fs.ReadDir(entry.Files, path.Clean(pkg))
		for _, file := range files {
			// Any folder could be a package, but few of those in the working folder are.
			if name, isClass := strings.CutSuffix(file.Name(), ".class"); isClass && pkg != "" {
				names = append(names, name)
			} else if file.IsDir() && entry.Path != "." && !strings.ContainsAny(name, ".- ") {
				names = append(names, name+".")
			}
		}
	}
	for _, name := range names {
		if !strings.HasPrefix(name, c.prefix) {
			continue
		} else if strings.HasSuffix(name, ".") {
			c.found = append(c.found, when(withPackages, name))
		} else if k := c.u.TopLevel(c.u.Package(pkg), name); k != nil && k.Flags.Has(types.Public) {
			c.offer(name)
		}
	}
	c.found = slices.DeleteFunc(c.found, func(word string) bool { return word == "" })
}

func (c *completion) simpleNames(before string, onlyClasses bool) {
	for name, declarations := range c.declared {
		for _, s := range declarations {
			if m, ok := s.node.(*syntax.MethodDecl); ok && !onlyClasses {
				c.offer(name + "(" + when(m.Params == nil, ")"))
			} else if s.kind == class || !onlyClasses {
				c.offer(name)
			}
		}
	}
	if s := closeSnippet(before); s != nil && !onlyClasses {
		syntax.Inspect(s.node, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.VarDecl:
				c.offer(n.Name)
			case *syntax.MethodDecl:
				c.offer(n.Name + "(" + when(n.Params == nil, ")"))
			}
			return true
		})
	}
	if c.prefix == "" {
		return // the classes would drown the rest
	}
	c.packageMembers("", true)
	c.packageMembers("java/lang", false)
	for _, s := range c.imports {
		c.imported(s.node.(*syntax.Import))
	}
}

func (c *completion) imported(imp *syntax.Import) {
	switch name := syntax.QualifiedName(imp.Name); {
	case imp.Module:
		for _, pkg := range c.modules.Imported(name, modules.Unnamed) {
			c.packageMembers(pkg, false)
		}
	case imp.OnDemand && imp.Static:
		c.members(name+".", false)
	case imp.OnDemand:
		c.packageMembers(strings.ReplaceAll(name, ".", "/"), false)
	default:
		c.offer(name[strings.LastIndexByte(name, '.')+1:])
	}
}

// closeSnippet parses the last snippet of a text, with the cursor as a call and all that is open closed after it.
// It returns nil if it finds no way to.
func closeSnippet(before string) *snippet {
	open, _ := syntax.OpenBrackets(nil, before)
	for _, ending := range [...]string{"()", "", "();", "();;", "() : null", " x", "()) {}"} {
		for _, brace := range [...]string{";}", "}"} {
			text := before + cursorName + ending
			for _, kind := range slices.Backward(open[:max(len(open)-strings.Count(ending, ") {"), 0)]) {
				text += map[scan.Kind]string{scan.LParen: ")", scan.LBracket: "]", scan.LBrace: brace}[kind]
			}
			snippets, _ := syntax.SplitSnippets(text + ";")
			i := slices.IndexFunc(snippets, func(text string) bool { return strings.Contains(text, cursorName) })
			if i < 0 {
				continue
			}
			if text, nodes, errors := syntax.ParseSnippet(snippets[i]); errors == nil && nodes != nil {
				return newSnippet(text, nodes[len(nodes)-1])
			}
		}
	}
	return nil
}

// members offers those of the expression or type that a text ends with. With bare, methods get no parenthesis.
func (c *completion) members(before string, bare bool) {
	s := closeSnippet(before)
	if s == nil {
		return
	}
	u := c.unitFor(s, c.newClassName())
	switch node := s.node.(type) {
	case *syntax.MethodDecl:
		u.methodBody("")
	case *syntax.ClassDecl:
		u.memberClass()
	case *syntax.ExprStmt:
		u.value("java.lang.Object", node.X)
	case *syntax.VarDecl:
		u.value(when(node.Var, "var"), node.Init)
	default:
		u.statement()
	}
	checked := c.declare(u)
	if checked.check(0); checked.infos[0] == nil {
		return
	}
	var x syntax.Expr
	isReference := false
	if dot, ok := find(checked, 0, func(n *syntax.Select) bool { return n.Name == cursorName }); ok {
		x = dot.X
	} else if ref, ok := find(checked, 0, func(n *syntax.MethodRef) bool { return n.Name == cursorName }); ok {
		x, isReference = ref.X, true
	} else {
		return
	}
	t := checked.infos[0].TypeOf(x)
	if t == nil {
		return
	}
	_, isType := checked.infos[0].SymbolOf(x).(*types.Class)
	isType = isType && !is[*syntax.This](x) && !is[*syntax.Super](x)
	site := site{isType: isType, anyMethod: isReference, bare: bare, inside: s.kind == class}
	if isType && !bare {
		c.offer("class")
	}
	if _, ok := types.UpperBound(t).(*types.Array); ok {
		c.offer("length")
		c.offer("clone()")
		t = c.u.Object
	}
	for _, part := range types.Components(types.UpperBound(t)) {
		if k := types.ClassOf(types.Erasure(part)); k != nil {
			for _, ancestor := range k.Ancestors() {
				c.declaredMembers(ancestor.Class(), ancestor.Class() == k, site)
			}
		}
	}
}

// site says which members can be selected.
type site struct{ isType, anyMethod, bare, inside bool }

func (c *completion) declaredMembers(k *types.Class, own bool, at site) {
	visible := func(flags types.Flags) bool {
		return flags.Has(types.Public) || k.Package.Name == packageName && (!flags.Has(types.Private) || at.inside && k.Decl != nil)
	}
	for _, m := range k.Methods() {
		static := m.Flags.Has(types.Static)
		if visible(m.Flags) && !m.IsConstructor() && (static == at.isType || at.anyMethod && !static) && (own || !static || !k.Flags.Has(types.Interface)) {
			c.offer(m.Name + when(!at.bare, "("+when(len(m.Params) == 0, ")")))
		}
	}
	if at.anyMethod {
		return
	}
	for _, v := range k.Fields() {
		if visible(v.Flags) && v.Flags.Has(types.Static) == at.isType {
			c.offer(v.Name)
		}
	}
	for _, nested := range k.MemberClasses() {
		if at.isType && visible(nested.Flags) {
			c.offer(nested.Simple)
		}
	}
}
