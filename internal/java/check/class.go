package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

func (c *checker) checkTopLevel(k *class) {
	if name := strings.TrimSuffix(filepath.Base(c.File.Source.Name), ".java"); k.Flags.Has(types.Public) && name != k.Simple && !c.AnyName {
		kind := "class"
		if k.Flags.Has(types.Interface | types.Enum) {
			kind = strings.TrimPrefix(classKind(k.Class), "@")
		}
		c.errorf(k.Decl, "%s %s is public, should be declared in a file named %[2]s.java", kind, k.Simple)
	}
	if c.pkg.Name != "" && c.u.Package(k.Name).HasSource {
		c.errorf(k.Decl, "%s %s clashes with package of same name", classKind(k.Class), k.QualifiedName())
	}
	if k.Decl.Implicit && !scan.IsName(k.Simple) {
		c.errorf(k.Decl, "bad file name: %s", k.Simple)
	}
	if k.Decl.Implicit && !slices.ContainsFunc(k.MethodsNamed("main"), c.isMain) {
		c.errorf(k.Decl, "compact source file does not have main method in the form of void main() or void main(String[] args)")
	}
}

// isMain follows JLS 12.1.4.
func (c *checker) isMain(m *types.Method) bool {
	return m.Result == types.Void && !m.Flags.Has(types.Private) &&
		(len(m.Params) == 0 || len(m.Params) == 1 && types.Identical(m.Params[0], &types.Array{Elem: c.u.String}))
}

// checkClass checks a class whose members are declared (JLS 8, 9).
func (c *checker) checkClass(k *class) {
	if k.cyclic {
		return
	}
	defer c.restore(c.enter(k, member{header: true}))
	c.info.Classes = append(c.info.Classes, k.Class)
	c.attach(k.Decl, k.Class)
	c.classAnnotations(k)
	c.checkSupertypes(k)
	c.checkSealing(k)
	if c.checkComplete(k.Decl, k.This) {
		c.checkInheritance(k.Decl, k.Class)
	}
	c.checkComponents(k)
	for _, m := range k.Methods() {
		switch {
		case m.Decl != nil:
			c.attach(m.Decl, m)
		case m.Implicit == types.DefaultConstructor || m.Implicit == types.RecordConstructor:
			c.enterMethod(k, m)
			c.implicitSuper(k.Decl, m)
		}
	}
	for _, constant := range k.Decl.Constants {
		c.enterField(k, constant, constant.Mods, constant.New.Type)
		c.newInstance(constant.New, true)
	}
	for _, m := range k.Decl.Members {
		c.checkMember(k, m)
		if k.Nesting <= types.Member && c.locals[k.Class] == nil {
			c.solver.Forget()
		}
	}
	c.checkConstructorCycles(k)
}

func (c *checker) checkMember(k *class, m syntax.Member) {
	switch m := m.(type) {
	case *syntax.VarDecl:
		if v := c.enterField(k, m, m.Mods, m.Type); m.Init != nil {
			c.assign(m.Init, v.Type)
		}
	case *syntax.MethodDecl:
		c.checkMethod(k, c.info.SymbolOf(m).(*types.Method))
	case *syntax.Initializer:
		c.enter(k, member{static: m.Static, initializer: true})
		c.stmt(m.Body)
	case *syntax.ClassDecl:
		if nested := k.MemberClass(m.Name); nested.Decl == m { // and not a second of that name
			c.checkClass(c.source(nested))
		}
	}
}

func (c *checker) enterField(k *class, decl syntax.Node, mods syntax.Modifiers, typ syntax.Expr) *types.Var {
	v := k.fields[decl]
	c.attach(decl, v)
	c.enter(k, member{field: v, static: v.Flags.Has(types.Static)})
	v.Annotations = c.declarationAnnotations(mods, typ, v.Name, "FIELD")
	c.lintDeclaration(decl, mods, v.Flags, v.Annotations)
	c.member.initializer = true
	return v
}

func (c *checker) checkSupertypes(k *class) {
	if k.Super == nil {
		return
	}
	at := cmp.Or[syntax.Node](k.Decl.Extends, k.Decl)
	switch super := k.Super.Class(); {
	case super.Name == "java/lang/Enum" && !k.Flags.Has(types.Enum):
		c.errorf(k.Decl, "classes cannot directly extend java.lang.Enum")
	case super.Flags.Has(types.Enum) && !k.Flags.Has(types.Enum) && !super.Flags.Has(types.Sealed):
		c.errorf(k.Decl, "enum classes are not extensible")
	case super.Name == "java/lang/Record" && !k.Flags.Has(types.Record):
		c.errorf(k.Decl, "classes cannot directly extend Record")
	case k.This.IsParameterized() && c.u.IsSubtype(k.Super, c.u.Throwable):
		c.errorf(at, "a generic class may not extend java.lang.Throwable")
	}
	c.checkParameterizations(k.Decl, k.This, types.AsTypes(k.Interfaces))
}

// checkParameterizations checks that t inherits each generic interface with one parameterization (JLS 4.4, 8.1.5).
func (c *checker) checkParameterizations(at syntax.Node, t types.Type, interfaces []types.Type) {
	for _, direct := range interfaces {
		for _, ancestor := range types.ClassOf(direct).Ancestors() {
			if ancestor.Args == nil {
				continue
			}
			first, second := c.u.AsSuper(t, ancestor.Class()), c.u.AsSuper(direct, ancestor.Class())
			if first != nil && !c.u.IsSame(first, second) && !types.IsErroneous(first) && !types.IsErroneous(second) {
				c.errorf(at, "%s cannot be inherited with different arguments: <%s> and <%s>",
					ancestor.Class(), types.Qualified(second.Args), types.Qualified(first.Args))
			}
		}
	}
}

// checkSealing follows JLS 8.1.1.2 and 8.1.6.
func (c *checker) checkSealing(k *class) {
	if k.Flags.Has(types.Sealed) && !k.Flags.Has(types.Enum) && len(k.Permitted) == 0 && k.Decl.Permits == nil {
		c.errorf(k.Decl, "sealed class must have subclasses")
	}
	for i, e := range k.Decl.Permits {
		if len(k.Permitted) != len(k.Decl.Permits) {
			break
		}
		switch sub := k.Permitted[i].Class(); {
		case slices.Contains(k.Permitted[:i], sub.Raw()):
			c.errorf(e, "invalid permits clause\n  (must not contain duplicates: %s)", sub)
		case sub.Package.Module != c.Module && c.Module != "":
			c.errorf(e, "class %s in module %s cannot extend a sealed class in a different module", k, c.Module)
		case sub.Package != k.Package && c.Module == "":
			c.errorf(e, "class %s in unnamed module cannot extend a sealed class in a different package", k)
		case !slices.ContainsFunc(sub.Supertypes(), func(t *types.ClassType) bool { return t.Class() == k.Class }):
			c.errorf(e, "invalid permits clause\n  (subclass %s must extend sealed class)", sub)
		}
	}
	sealed := false
	for _, e := range append([]syntax.Expr{k.Decl.Extends}, k.Decl.Implements...) {
		if e == nil {
			continue
		}
		super := types.ClassOf(c.baseType(e))
		if super == nil {
			return
		}
		if !super.Flags.Has(types.Sealed) {
			continue
		}
		if sealed = true; k.Nesting == types.Local {
			c.errorf(e, "local classes must not extend sealed classes")
			return
		} else if !slices.Contains(super.Permitted, k.Raw()) {
			c.errorf(e, "class is not allowed to extend sealed class: %s (as it is not listed in its 'permits' clause)", super)
		}
	}
	switch {
	case !sealed && k.Flags.Has(types.NonSealed):
		c.errorf(k.Decl, "non-sealed modifier not allowed here\n  (class %s does not have any sealed supertypes)", k)
	case !sealed || k.Flags.Has(types.Final|types.Sealed|types.NonSealed):
	case k.Flags.Has(types.Interface):
		c.errorf(k.Decl, "sealed or non-sealed modifiers expected")
	default:
		c.errorf(k.Decl, "sealed, non-sealed or final modifiers expected")
	}
}

// checkMethod follows JLS 8.4, 8.8 and 9.4.
func (c *checker) checkMethod(k *class, m *types.Method) {
	decl := m.Decl
	c.enterMethod(k, m)
	c.methodAnnotations(m)
	for i, v := range m.ParamVars {
		if !decl.Compact {
			c.attach(decl.Params[i], v)
			v.Annotations = c.declarationAnnotations(decl.Params[i].Mods, decl.Params[i].Type, v.Name, "PARAMETER")
			c.lintLocal(v)
			if other, taken := localNamed[*types.Var](c.scope, v.Name); taken && v.Type != types.Invalid && other.Type != types.Invalid {
				name := strings.Replace(m.Name, syntax.ConstructorName, k.Simple, 1)
				c.errorf(v.Decl, "variable %s is already defined in %s %s", v.Name, methodKind(m), name)
			}
		}
		c.bindVars(v)
	}
	if decl.Receiver != nil {
		c.checkReceiver(m, decl.Receiver)
	}
	for i, t := range m.Throws {
		c.checkThrowable(decl.Throws[i], t)
	}
	c.checkOverrides(m)
	c.checkRecordMethod(m)
	c.checkElement(m)
	switch bodiless := m.Flags.Has(types.Abstract | types.Native); {
	case decl.Body == nil && !bodiless:
		c.errorf(decl, "missing method body, or declare abstract")
	case decl.Body == nil || !bodiless:
	case k.Flags.Has(types.Interface):
		c.errorf(decl.Body, "interface abstract methods cannot have body")
	case m.Flags.Has(types.Abstract):
		c.errorf(decl, "abstract methods cannot have a body")
	default:
		c.errorf(decl, "native methods cannot have a body")
	}
	if decl.Body == nil {
		return
	}
	if m.IsConstructor() {
		if c.member.early = flow.ConstructorCall(decl.Body) != nil; !c.member.early {
			c.implicitSuper(decl.Body, m)
		}
	}
	c.stmt(decl.Body)
}

// checkReceiver checks an explicit receiver parameter (JLS 8.4).
func (c *checker) checkReceiver(m *types.Method, decl *syntax.VarDecl) {
	c.modifiers(decl, decl.Mods, 0)
	c.declarationAnnotations(decl.Mods, decl.Type, decl.Name, "PARAMETER")
	c.annotations(decl.Mods.Annotations, "TYPE_USE")
	k, which, t := m.Owner, "enclosing", c.typeExpr(decl.Type)
	switch {
	case m.Flags.Has(types.Static):
		c.errorNonStatic(decl, "variable", "this")
		return
	case m.IsConstructor() && !k.HasOuterInstance:
		c.errorf(decl, "receiver parameter not applicable for constructor of top-level class")
		return
	case m.IsConstructor():
		k, which = k.Outer, "enclosing outer"
	}
	const mismatch = "the receiver %s does not match the %s class type\n  required: %s\n  found:    %s"
	if !c.u.IsSame(t, k.This) {
		c.errorf(decl.Type, mismatch, "type", which, k.This, t)
	}
	qualifier := strings.TrimSuffix(decl.Name, "this")
	if qualifier == "" && k != m.Owner || qualifier != "" && !strings.HasSuffix("."+k.QualifiedName()+".", "."+qualifier) {
		c.errorf(decl, mismatch, "name", which, k.This, decl.Name)
	}
}

// checkConstructorCycles follows JLS 8.8.7.
func (c *checker) checkConstructorCycles(k *class) {
	all := k.MethodsNamed(syntax.ConstructorName)
	for _, start := range all {
		m := start
		for range all {
			if m.Decl == nil {
				break
			}
			e := flow.ConstructorCall(m.Decl.Body)
			if e == nil || e.Super || c.info.CallOf(e) == nil {
				break
			}
			if m = c.info.CallOf(e).Method; m == start {
				c.errorAt(e.KeywordPos, "recursive constructor invocation")
				return
			}
		}
	}
}

// checkPackage reports a package that has the name of a class (JLS 7.1).
func (c *checker) checkPackage() {
	for name := c.pkg.Name; strings.Contains(name, "/"); name = name[:strings.LastIndexByte(name, '/')] {
		if i := strings.LastIndexByte(name, '/'); c.u.TopLevel(c.u.Package(name[:i]), name[i+1:]) != nil {
			c.errorf(c.File.Package, "package %s clashes with class of same name", c.u.Package(name))
		}
	}
}
