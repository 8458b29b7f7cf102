package check

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// class is a class declared in source.
type class struct {
	*types.Class
	checker    *checker
	scope      *scope // around the declaration
	stage      stage
	diamond    bool // it is anonymous, and its supertype was inferred
	cyclic     bool // it depends on itself, so its body is not checked
	nested     []*class
	qualifiers []*types.Class // of the names of its supertypes
	fields     map[syntax.Node]*types.Var
}

// stage says how much of a class's header is known. Names are looked up through raw supertypes, so those of every
// class can be found on demand without touching type arguments, which may mention inherited member classes.
type stage uint8

const (
	entered stage = iota
	findingHierarchy
	hasHierarchy
	hasHeader
)

// isCyclic reports whether the class or one around it depends on itself. Nothing more is said about those.
func (k *class) isCyclic() bool {
	return k.cyclic || k.Nesting == types.Member && k.checker.source(k.Outer).isCyclic()
}

func (c *checker) source(k *types.Class) *class {
	if local := c.locals[k]; local != nil {
		return local
	}
	return c.program.classes[k]
}

func (c *checker) enterFile() {
	name := ""
	if c.File.Package != nil {
		name = strings.ReplaceAll(syntax.QualifiedName(c.File.Package.Name), ".", "/")
	}
	c.pkg = c.u.Package(name)
	c.claimPackage()
	c.enterImports()
	for _, decl := range c.File.Classes {
		if decl.Implicit {
			c.importModule(decl, "java.base")
		}
		if symbol, fresh := c.u.Declare(c.pkg.Qualify(decl.Name)); fresh {
			c.enterClass(symbol, decl, types.TopLevel, nil)
		} else {
			c.errorf(decl, "duplicate class: %s", strings.ReplaceAll(symbol.Name, "/", "."))
		}
	}
}

// enterClass fills in what a declaration says without reference to other classes, and enters its member classes.
func (c *checker) enterClass(symbol *types.Class, decl *syntax.ClassDecl, nesting types.Nesting, outer *types.Class) *class {
	k := &class{Class: symbol, checker: c, scope: c.scope}
	k.Simple, k.Decl, k.File, k.Nesting, k.Outer = decl.Name, decl, c.File, nesting, outer
	k.Flags = c.classFlags(k.Class)
	k.HasOuterInstance = outer != nil && !k.Flags.Has(types.Static) && !c.member.static && !c.member.early
	k.SetTypeParams(c.newTypeParams(decl.TypeParams, classKind(symbol), decl.Name))
	if k.Raw() != c.u.Object {
		k.Super = c.u.Object
	}
	if c.info == nil {
		c.program.classes[symbol] = k
		c.classes = append(c.classes, k)
	} else {
		c.locals[symbol] = k
	}
	defer c.restore(c.enter(k, member{}))
	for _, m := range decl.Members {
		if nested, ok := m.(*syntax.ClassDecl); ok {
			c.enterMemberClass(k, nested)
		}
	}
	return k
}

func (c *checker) enterMemberClass(outer *class, decl *syntax.ClassDecl) {
	if other := outer.MemberClass(decl.Name); other != nil {
		c.errorf(decl, "%s is already defined in %s", describe(other), describe(outer.Class))
		return
	}
	c.checkNotEnclosing(decl)
	symbol, fresh := (*types.Class)(nil), true
	if name := outer.Name + "$" + decl.Name; c.info == nil {
		symbol, fresh = c.u.Declare(name)
	} else {
		symbol = c.u.NewLocal(name, c.pkg)
	}
	if !fresh {
		c.errorf(decl, "classes: %s and %s have the same binary name", c.u.Class(symbol.Name).Simple, decl.Name)
	}
	symbol.Simple = decl.Name
	outer.AddMemberClass(symbol)
	outer.nested = append(outer.nested, c.enterClass(symbol, decl, types.Member, outer.Class))
}

// checkNotEnclosing reports a class that has the name of one around it (JLS 8.1).
func (c *checker) checkNotEnclosing(decl *syntax.ClassDecl) {
	for k := c.class(); k != nil; k = k.Outer {
		if k.Simple != decl.Name || k.Decl.Implicit {
			continue
		}
		place := "package " + cmp.Or(c.pkg.String(), "unnamed package")
		if m := k.EnclosingMethod; m != nil {
			place = methodKind(m) + " " + m.String()
		} else if k.Outer != nil {
			place = describe(k.Outer)
		}
		c.errorf(decl, "%s is already defined in %s", describe(k), place)
		return
	}
}

// enterLocal enters a local or anonymous class under the first binary name that is free (JLS 13.1).
func (c *checker) enterLocal(decl *syntax.ClassDecl) *class {
	name, key := "", memberKey{c.class(), decl.Name}
	for name == "" || c.names[name] {
		c.numbers[key]++
		name = c.class().Name + "$" + strconv.Itoa(c.numbers[key]) + decl.Name
	}
	c.names[name] = true
	symbol, nesting := c.u.NewLocal(name, c.pkg), types.Anonymous
	symbol.EnclosingMethod = c.member.method
	if decl.Name != "" {
		if other, taken := localNamed[*types.Class](c.scope, decl.Name); taken {
			c.errorf(decl, "%s is already defined in %s", describe(other), c.describeMember())
		}
		c.checkNotEnclosing(decl)
		c.bind(decl.Name, symbol)
		nesting = types.Local
	}
	return c.enterClass(symbol, decl, nesting, c.class())
}

// declareLocal takes a local or anonymous class and its member classes through the steps of Declare.
func (c *checker) declareLocal(k *class) {
	family := []*class{k}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].nested...)
	}
	for _, k := range family {
		c.resolveHierarchy(k)
	}
	steps := [...]func(*checker, *class){
		(*checker).resolveHeader, (*checker).permitImplicitly, (*checker).declareMembers,
		(*checker).findConstants, (*checker).finishDeclaration,
	}
	for _, step := range steps {
		for _, k := range family {
			step(c, k)
		}
	}
}
