package check

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// annotations checks the annotations of a declaration or a type (JLS 9.7), which is one of the targets, named as in
// ElementType. It returns those that apply to it as such, leaving out those that apply only to a declaration's type.
func (c *checker) annotations(list []*syntax.Annotation, targets ...string) (result []*types.Annotation) {
	var repeated map[*types.Class]*types.Annotation
	var onType []*syntax.Annotation
	for _, e := range list {
		a := c.annotation(e)
		if a == nil {
			continue
		}
		if appliesTo(a.Class, "TYPE_USE") {
			onType = append(onType, e)
		}
		if !slices.ContainsFunc(targets, func(target string) bool { return appliesTo(a.Class, target) }) {
			if targets[0] == "TYPE_USE" || targets[0] == "TYPE_PARAMETER" {
				c.errorf(e, "annotation @%s not applicable in this type context", a.Class)
			} else if !appliesTo(a.Class, "TYPE_USE") || !c.hasAnnotatableType(targets[0]) {
				c.errorf(e, "annotation interface not applicable to this kind of declaration")
			}
			continue
		}
		if container := repeated[a.Class]; container != nil {
			container.Elements[0].Value = append(container.Elements[0].Value.([]types.ElementValue), a)
			continue
		}
		i := slices.IndexFunc(result, func(other *types.Annotation) bool { return other.Class == a.Class })
		switch container := a.Class.Meta.Container; {
		case i < 0:
			result = append(result, a)
		case slices.Contains(slices.Collect(maps.Values(repeated)), result[i]):
			c.errorf(e, "container %s must not be present at the same time as the element it contains", a.Class)
		case container == nil || container.Class().Accessor("value") == nil:
			c.errorf(e, "%s is not a repeatable annotation interface", a.Class)
		default:
			element := types.Element{Method: container.Class().Accessor("value"), Value: []types.ElementValue{result[i], a}}
			result[i] = &types.Annotation{Class: container.Class(), Elements: []types.Element{element}}
			if repeated == nil {
				repeated = map[*types.Class]*types.Annotation{}
			}
			repeated[a.Class] = result[i]
		}
	}
	if result != nil && (targets[0] == "TYPE_USE" || targets[0] == "TYPE_PARAMETER") {
		c.attach(list[0], result)
	} else if onType != nil {
		c.annotations(onType, "TYPE_USE")
	}
	return result
}

// hasAnnotatableType reports whether a type annotation among a declaration's modifiers has a type to go to (JLS 9.7.4).
func (c *checker) hasAnnotatableType(target string) bool {
	return target != "PACKAGE" && (target != "METHOD" || c.member.method.Result != types.Void)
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
		case m == nil:
			c.errorNotFound(arg, "method "+arg.Name+"()", describe(k))
		case given(m):
			c.errorf(arg, "duplicate element '%s' in annotation @%s.", m.Name, k)
		default:
			a.Elements = append(a.Elements, types.Element{Method: m, Value: c.elementValue(arg.Value, m.Result)})
		}
	}
	var missing []string
	for _, m := range k.Methods() {
		if m.Flags.Has(types.Abstract) && !m.HasDefault && !given(m) {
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
		if looksConstant(e) {
			c.expr(e)
		}
	case braces:
		c.errorf(e, "annotation value not of an allowable type")
	case nested != nil && wantsNested:
		a := c.annotation(nested)
		if a != nil && a.Class != k {
			c.mismatch(nested.Type, context{}, "%s", inconvertible(a.Class.Raw(), t))
		}
		return a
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
	k.Annotations = c.annotations(k.Decl.Mods.Annotations, targets...)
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
	m.Annotations = c.annotations(m.Decl.Mods.Annotations, target)
	switch {
	case c.findAnnotation(m.Decl.Mods, "java/lang/SafeVarargs") == nil:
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
	c.info.PackageAnnotations = c.annotations(decl.Annotations, "PACKAGE")
}
