package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// annotations checks those of a type or a type parameter (JLS 9.7.4).
func (c *checker) annotations(list []*syntax.Annotation, target string) {
	var written []*syntax.Annotation
	var checked []*types.Annotation
	for _, e := range list {
		if a := c.annotation(e); a != nil && appliesTo(a.Class, target) {
			written, checked = append(written, e), append(checked, a)
		} else if a != nil {
			c.errorf(e, "annotation @%s not applicable in this type context", a.Class)
		}
	}
	if written != nil {
		c.attach(list[0], c.groupRepeated(written, checked, nil, []string{target}))
	}
}

// groupRepeated puts repeated annotations in their containers (JLS 9.7.5), which must apply to one of the targets,
// if there are any. The name is that of the declaration, or nil for a type.
func (c *checker) groupRepeated(written []*syntax.Annotation, list []*types.Annotation, name any, targets []string) []*types.Annotation {
	var result []*types.Annotation
	for i, a := range list {
		alike := func(other *types.Annotation) bool { return other.Class == a.Class }
		if slices.ContainsFunc(list[:i], alike) {
			continue
		}
		if !slices.ContainsFunc(list[i+1:], alike) {
			result = append(result, a)
			continue
		}
		var values []types.ElementValue
		for j, other := range list {
			if alike(other) {
				values = append(values, other)
				c.checkRepetition(written[j], a.Class, j == i)
			}
		}
		if a.Class.Meta.Container == nil {
			continue
		}
		container := a.Class.Meta.Container.Class()
		if j := slices.IndexFunc(list, func(other *types.Annotation) bool { return other.Class == container }); j >= 0 && container != a.Class {
			c.errorf(written[j], "container %s must not be present at the same time as the element it contains", container)
		}
		switch {
		case targets == nil || appliesToAny(container, targets):
		case name == nil:
			c.errorf(written[i], "container %s is not applicable in this type context", container)
		default:
			c.errorf(written[i], "container %s is not applicable to element %s", container, name)
		}
		result = append(result, &types.Annotation{Class: container, Elements: []types.Element{{Method: container.Accessor("value"), Value: values}}})
	}
	return result
}

// checkRepetition checks one of several annotations of one interface.
func (c *checker) checkRepetition(at syntax.Node, k *types.Class, first bool) {
	switch container := k.Meta.Container; {
	case container == nil && !first:
		c.errorf(at, "%s is not a repeatable annotation interface", k)
	case container == nil || !c.checkContainerValue(at, k, container.Class()):
	case first && requiredElement(container.Class()) != nil:
		c.errorf(at, "annotation %s is not a valid repeatable annotation", k)
	}
}

// leftmost returns the name to which an annotation before a type applies.
func leftmost(typ syntax.Expr) syntax.Expr {
	for leftPart(typ) != nil {
		typ = leftPart(typ)
	}
	return typ
}

// checkAnnotatable reports type annotations on a name that only scopes the rest of a type (JLS 9.7.4).
func (c *checker) checkAnnotatable(at syntax.Node, name, typ syntax.Expr, written []*syntax.Annotation) {
	for e := typ; e != name && e != nil; e = leftPart(e) {
		if _, selects := e.(*syntax.Select); selects {
			if k := types.ClassOf(c.baseType(e)); k != nil && !k.HasOuterInstance {
				c.errorScoping(at, k, written)
				return
			}
		}
	}
}

func (c *checker) errorScoping(at syntax.Node, k *types.Class, written []*syntax.Annotation) {
	var names []string
	for _, e := range written {
		if a := types.ClassOf(c.typeExpr(e.Type)); a != nil && appliesTo(a, "TYPE_USE") {
			names = append(names, "@"+a.QualifiedName())
		}
	}
	const advice = " not expected here\n  (to annotate a qualified type, write the annotation just before %s)"
	if len(names) == 1 {
		c.errorf(at, "type annotation %s is"+advice, names[0], k.Simple)
	} else if names != nil {
		c.errorf(at, "type annotations %s are"+advice, strings.Join(names, ","), k.Simple)
	}
}

func appliesToAny(k *types.Class, targets []string) bool {
	return slices.ContainsFunc(targets, func(target string) bool { return appliesTo(k, target) })
}

// appliesTo follows JLS 9.6.4.1.
func appliesTo(k *types.Class, target string) bool {
	if k.Meta.Targets == nil {
		return target != "TYPE_USE"
	}
	return slices.Contains(k.Meta.Targets, target) ||
		(target == "TYPE" || target == "TYPE_PARAMETER") && slices.Contains(k.Meta.Targets, "TYPE_USE")
}

func applicable(list []*types.Annotation, target string) []*types.Annotation {
	return slices.DeleteFunc(slices.Clone(list), func(a *types.Annotation) bool { return !appliesTo(a.Class, target) })
}

// annotation follows JLS 9.7.1, and returns nil if the type is not an annotation interface.
func (c *checker) annotation(e *syntax.Annotation) *types.Annotation {
	t := c.typeExpr(e.Type)
	k := types.ClassOf(t)
	if k == nil || !k.Flags.Has(types.IsAnnotation) {
		if t != types.Invalid {
			c.mismatch(e.Type, context{}, "%s cannot be converted to Annotation", t)
		}
		for _, arg := range e.Args {
			c.elementValue(arg.Value, types.Invalid)
		}
		return nil
	}
	a := &types.Annotation{Class: k}
	given := func(m *types.Method) bool {
		return slices.ContainsFunc(a.Elements, func(element types.Element) bool { return element.Method == m })
	}
	for _, arg := range e.Args {
		switch m := k.Accessor(arg.Name); {
		case !arg.Named && len(e.Args) > 1:
			c.errorf(arg.Value, "annotation values must be of the form 'name=value'")
		case m == nil && c.u.Object.Class().Accessor(arg.Name) != nil:
			c.errorf(arg, "no annotation member %s in %s", arg.Name, k)
		case m == nil:
			c.errorNotFound(arg, "method "+arg.Name+"()", describe(k), c.hintMember(k.Raw(), arg.Name, true))
			c.elementValue(arg.Value, types.Invalid)
		case given(m):
			c.errorf(arg, "duplicate element '%s' in annotation @%s.", m.Name, k)
		default:
			a.Elements = append(a.Elements, types.Element{Method: m, Value: c.elementValue(arg.Value, m.Result)})
		}
	}
	var missing []string
	for _, m := range k.Methods() {
		if m.Flags.Has(types.Abstract) && !m.HasDefault && !given(m) && m.Result != types.Invalid {
			missing = append(missing, m.Name)
		}
	}
	if len(missing) == 1 {
		c.errorf(e, "annotation @%s is missing a default value for the element '%s'", k, missing[0])
	} else if missing != nil {
		c.errorf(e, "annotation @%s is missing default values for elements %s", k, strings.Join(missing, ","))
	}
	return a
}

// elementValue checks that a value is commensurate with an element's type (JLS 9.7.1).
func (c *checker) elementValue(e syntax.Expr, t types.Type) types.ElementValue {
	init, braces := e.(*syntax.ArrayInit)
	if array, ok := t.(*types.Array); ok {
		elems, values := []syntax.Expr{e}, []types.ElementValue{}
		if braces {
			elems = init.Elems
		} else if creation, ok := e.(*syntax.NewArray); ok {
			c.errorf(creation.Elem, "'new' not allowed in an annotation")
			return nil
		}
		for _, elem := range elems {
			values = append(values, c.elementValue(elem, array.Elem))
		}
		return values
	}
	nested, _ := e.(*syntax.Annotation)
	k := types.ClassOf(t)
	switch wantsNested := k != nil && k.Flags.Has(types.IsAnnotation); {
	case t == types.Invalid && braces:
		c.elementValue(e, &types.Array{Elem: t})
	case t == types.Invalid && nested != nil:
		c.annotation(nested)
	case t == types.Invalid:
		if _, literal := e.(*syntax.ClassLit); literal || looksConstant(e) {
			c.expr(e)
		}
	case braces:
		c.errorf(e, "annotation value not of an allowable type")
	case nested != nil && wantsNested:
		if written := c.typeExpr(nested.Type); written != t && written != types.Invalid {
			c.inconvertible(nested.Type, context{}, written, t)
			return nil
		}
		return c.annotation(nested)
	case nested != nil:
		c.errorf(e, "annotation not valid for an element of type %s", t)
	case wantsNested:
		c.errorf(e, "annotation value must be an annotation")
	default:
		return c.simpleValue(e, t)
	}
	return nil
}

func (c *checker) simpleValue(e syntax.Expr, t types.Type) types.ElementValue {
	k := types.ClassOf(t)
	if literal, ok := e.(*syntax.ClassLit); ok {
		c.assign(e, t)
		return types.Erasure(c.typeExpr(literal.Type))
	}
	if !looksConstant(e) {
		c.errorf(e, "expression not allowed as annotation value")
		return nil
	}
	name := c.resolve(e, asValue)
	if !c.u.IsAssignable(name.typ, name.value, t) || name.typ == types.Invalid {
		c.commit(&operand{node: e, typ: name.typ}, t, context{})
		return nil
	}
	switch {
	case k != nil && k.Flags.Has(types.Enum):
		if name.variable != nil && name.variable.Flags.Has(types.Enum) {
			return name.variable
		}
		c.errorf(e, "an enum annotation value must be an enum constant")
	case k != nil && t != c.u.String:
		c.errorf(e, "annotation value must be a class literal")
	case name.value == nil:
		c.errorf(e, "element value must be a constant expression")
	}
	return convertConstant(name.value, t)
}

// findAnnotation returns the checked annotation of a class among the modifiers, or nil.
func (c *checker) findAnnotation(mods syntax.Modifiers, name string) *syntax.Annotation {
	for _, a := range mods.Annotations {
		if k := types.ClassOf(c.info.TypeOf(a.Type)); k != nil && k.Name == name {
			return a
		}
	}
	return nil
}

func (c *checker) classAnnotations(k *class) {
	targets := []string{"TYPE"}
	if k.Flags.Has(types.IsAnnotation) {
		targets = append(targets, "ANNOTATION_TYPE")
		defer c.checkAnnotationInterface(k)
	}
	k.Annotations = c.declarationAnnotations(k.Decl.Mods, nil, k, targets...)
	c.lintDeclaration(k.Decl, k.Decl.Mods, k.Flags, k.Annotations)
	if at := c.findAnnotation(k.Decl.Mods, "java/lang/FunctionalInterface"); at != nil {
		if m, _ := c.u.FunctionType(k.This); m == nil {
			c.errorf(at, "Unexpected @FunctionalInterface annotation\n  %s is not a functional interface", k)
		}
	}
}

func (c *checker) methodAnnotations(m *types.Method) {
	target := "METHOD"
	if m.IsConstructor() {
		target = "CONSTRUCTOR"
	}
	result := m.Decl.Result
	if m.Result == types.Void {
		result = nil
	}
	m.Annotations = c.declarationAnnotations(m.Decl.Mods, result, m, target)
	c.lintDeclaration(m.Decl, m.Decl.Mods, m.Flags, m.Annotations)
	switch last := len(m.Params) - 1; {
	case !m.Flags.Has(types.SafeVarargs):
		if m.Flags.Has(types.Varargs) && !types.IsReifiable(m.Params[last]) {
			c.warn(m.ParamVars[last].Decl, diag.Unchecked, "Possible heap pollution from parameterized vararg type %s", paramAt(m.Params, last, true))
		}
	case !m.Flags.Has(types.Varargs):
		c.errorf(m.Decl, "Invalid SafeVarargs annotation. Method %s is not a varargs method.", m)
	case !m.IsConstructor() && !m.Flags.Has(types.Static|types.Final|types.Private):
		c.errorf(m.Decl, "Invalid SafeVarargs annotation. Instance method %s is neither final nor private.", m)
	}
}

func (c *checker) packageAnnotations() {
	decl := c.File.Package
	if decl == nil || decl.Annotations == nil {
		return
	}
	if filepath.Base(c.File.Source.Name) != "package-info.java" {
		c.errorf(decl.Annotations[0], "package annotations should be in file package-info.java")
	}
	c.info.PackageAnnotations = c.declarationAnnotations(syntax.Modifiers{Annotations: decl.Annotations}, nil, c.pkg, "PACKAGE")
	c.lintNeverDeprecated(decl, "package", c.info.PackageAnnotations)
}

// declarationAnnotations checks those of a declaration whose written type is typ, or nil if it has none that can
// be annotated. It returns those that apply to the declaration as one of the targets, named as in ElementType.
func (c *checker) declarationAnnotations(mods syntax.Modifiers, typ syntax.Expr, name any, targets ...string) []*types.Annotation {
	var own, onType, onlyOnType []*syntax.Annotation
	var checked, checkedOnType []*types.Annotation
	for _, e := range mods.Annotations {
		a := c.annotation(e)
		if a == nil {
			continue
		}
		typeUse := appliesTo(a.Class, "TYPE_USE") && (typ != nil || targets[0] == "CONSTRUCTOR")
		if typeUse {
			onType, checkedOnType = append(onType, e), append(checkedOnType, a)
		}
		if appliesToAny(a.Class, targets) {
			own, checked = append(own, e), append(checked, a)
		} else if !typeUse {
			c.errorf(e, "annotation interface not applicable to this kind of declaration")
		} else {
			onlyOnType = append(onlyOnType, e)
		}
	}
	if onlyOnType != nil && typ != nil {
		c.checkAnnotatable(typ, leftmost(typ), typ, onlyOnType)
	}
	result := c.groupRepeated(own, checked, name, targets)
	if onType != nil {
		c.attach(onType[0], c.groupRepeated(onType, checkedOnType, nil, nil))
	}
	return result
}
