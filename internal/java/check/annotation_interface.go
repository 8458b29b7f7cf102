package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// readMeta evaluates the meta-annotations that other files need. The annotations are checked later.
func (c *checker) readMeta(k *class) {
	defer c.restore(c.enter(k, member{header: true}))
	quiet := c.quiet
	c.quiet = true
	for _, e := range k.Decl.Mods.Annotations {
		a := c.annotation(e)
		if a == nil {
			continue
		}
		if k.Meta.Mark(a.Class.Name); len(a.Elements) != 1 {
			continue
		}
		switch value := a.Elements[0].Value; a.Class.Name {
		case "java/lang/annotation/Retention":
			if policy, ok := value.(*types.Var); ok {
				k.Meta.SetRetention(policy.Name)
			}
		case "java/lang/annotation/Repeatable":
			k.Meta.Container, _ = value.(*types.ClassType)
		case "java/lang/annotation/Target":
			k.Meta.Targets = []string{}
			targets, _ := value.([]types.ElementValue)
			for _, target := range targets {
				if target, ok := target.(*types.Var); ok {
					k.Meta.Targets = append(k.Meta.Targets, target.Name)
				} else { // After an error in the target, no use is wrong.
					k.Meta.Targets = allTargets()
					break
				}
			}
		}
	}
	c.quiet = quiet
}

func allTargets() []string {
	return []string{"TYPE", "FIELD", "METHOD", "PARAMETER", "CONSTRUCTOR", "LOCAL_VARIABLE", "ANNOTATION_TYPE", "PACKAGE",
		"TYPE_PARAMETER", "TYPE_USE", "MODULE", "RECORD_COMPONENT"}
}

// checkElement checks an element of an annotation interface (JLS 9.6.1, 9.6.2).
func (c *checker) checkElement(m *types.Method) {
	decl := m.Decl
	if !m.Owner.Flags.Has(types.IsAnnotation) {
		if decl.Default != nil {
			c.errorf(decl, "default value only allowed in an annotation interface declaration")
			c.elementValue(decl.Default, m.Result)
		}
		return
	}
	t := m.Result
	if array, ok := t.(*types.Array); ok {
		t = array.Elem
	}
	k := types.ClassOf(t)
	if !types.IsPrimitive(t) && t != types.Invalid && t != c.u.String &&
		(k == nil || !k.Flags.Has(types.Enum|types.IsAnnotation) && k.Name != "java/lang/Class") {
		c.errorf(cmp.Or[syntax.Node](decl.Result, decl), "invalid type for annotation interface element")
	} else if decl.Default != nil {
		m.DefaultValue = c.elementValue(decl.Default, m.Result)
	}
	switch {
	case decl.Params != nil:
		c.errorf(decl.Params[0], "elements in annotation interface declarations cannot declare formal parameters")
	case decl.TypeParams != nil:
		c.errorf(decl.TypeParams[0], "elements in annotation interface declarations cannot be generic methods")
	case decl.Throws != nil:
		c.errorf(decl.Throws[0], "throws clause not allowed in @interface members")
	case c.u.Object.Class().Accessor(m.Name) != nil || m.Name == "annotationType":
		owner := c.u.Named("java/lang/annotation/Annotation").Class()
		if owner.Accessor(m.Name) == nil {
			owner = c.u.Object.Class()
		}
		c.errorf(decl, "annotation interface %s declares an element with the same name as method %s()", owner, m.Name)
	case containsAnnotation(k, m.Owner, map[*types.Class]bool{}):
		c.errorf(decl, "type of element %s is cyclic", m.Owner)
	}
}

// checkAnnotationInterface follows JLS 9.6.
func (c *checker) checkAnnotationInterface(k *class) {
	if k.TypeParams != nil {
		c.errorf(k.Decl.TypeParams[0], "annotation interface %s cannot be generic", k)
	}
	if k.Decl.Implements != nil {
		c.errorf(k.Decl.Implements[0], "'extends' not allowed for @interfaces")
	}
	if at, targets := c.findAnnotation(k.Decl.Mods, "java/lang/annotation/Target"), k.Meta.Targets; at != nil &&
		len(slices.Compact(slices.Sorted(slices.Values(targets)))) < len(targets) {
		c.errorf(at, "repeated annotation target")
	}
	if at := c.findAnnotation(k.Decl.Mods, "java/lang/annotation/Repeatable"); at != nil && k.Meta.Container != nil {
		c.checkContainer(at, k.Class, k.Meta.Container.Class())
	}
}

// checkContainer follows JLS 9.6.3.
func (c *checker) checkContainer(at syntax.Node, k, container *types.Class) {
	lifetime := func(k *types.Class) int {
		return slices.Index([]types.Retention{types.RetainSource, types.RetainClass, types.RetainRuntime}, k.Meta.Retention)
	}
	wider := func(target string) bool {
		if target == "TYPE_PARAMETER" && k.Meta.Targets == nil { // which javac leaves out of the default here
			return slices.Contains(container.Meta.Targets, target)
		}
		return appliesTo(container, target) && !appliesTo(k, target) && (target != "ANNOTATION_TYPE" || !appliesTo(k, "TYPE"))
	}
	const unmarked = "repeatable annotation interface (%s) is @%s while containing annotation interface (%s) is not"
	switch {
	case !c.checkContainerValue(at, k, container):
	case lifetime(container) < lifetime(k):
		c.errorf(at, "retention of containing annotation interface (%s) is shorter than the retention of repeatable annotation interface (%s)",
			container, k)
	case k.Meta.Documented && !container.Meta.Documented:
		c.errorf(at, unmarked, k, "Documented", container)
	case k.Meta.Inherited && !container.Meta.Inherited:
		c.errorf(at, unmarked, k, "Inherited", container)
	case slices.ContainsFunc(allTargets(), wider):
		c.errorf(at, "containing annotation interface (%s) is applicable to more targets than repeatable annotation interface (%s)",
			container, k)
	case requiredElement(container) != nil:
		c.errorf(at, "containing annotation interface (%s) does not have a default value for element %s", container, requiredElement(container))
	}
}

func (c *checker) checkContainerValue(at syntax.Node, k, container *types.Class) bool {
	switch value, array := container.Accessor("value"), (&types.Array{Elem: k.Raw()}); {
	case value == nil:
		c.errorf(at, "%s is not a valid @Repeatable, no value element method declared", container)
	case !types.Identical(value.Result, array):
		c.errorf(at, "containing annotation interface (%s) must declare an element named 'value' of type %s", container, array)
	default:
		return true
	}
	return false
}

// requiredElement returns an element other than value that has no default, or nil.
func requiredElement(container *types.Class) *types.Method {
	for _, m := range container.Methods() {
		if m.Name != "value" && !m.HasDefault {
			return m
		}
	}
	return nil
}

// containsAnnotation reports whether an annotation interface is target, or has an element that contains it.
// A cycle is reported once, so it does not go through those declared earlier in the file.
func containsAnnotation(k, target *types.Class, seen map[*types.Class]bool) bool {
	if k == nil || !k.Flags.Has(types.IsAnnotation) || seen[k] || k.File == target.File && k.Decl.Pos < target.Decl.Pos {
		return false
	}
	seen[k] = true
	return k == target || slices.ContainsFunc(k.Methods(), func(m *types.Method) bool {
		return containsAnnotation(types.ClassOf(elementType(m.Result)), target, seen)
	})
}
