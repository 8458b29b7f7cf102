package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// checkComponents checks a record's components, and hands their annotations to the members that they apply to
// (JLS 8.10.1, 8.10.3).
func (c *checker) checkComponents(k *class) {
	for i, decl := range k.Decl.Components {
		field := k.fields[decl]
		c.attach(decl, field)
		if k.Field(decl.Name) != field {
			return
		}
		if c.u.Object.Class().Accessor(decl.Name) != nil {
			c.errorf(decl, "illegal record component name %s", decl.Name)
		}
		c.enter(k, member{})
		all := c.declarationAnnotations(decl.Mods, decl.Type, decl.Name, "RECORD_COMPONENT", "FIELD", "METHOD", "PARAMETER")
		field.Annotations = applicable(all, "FIELD")
		k.ComponentAnnotations = append(k.ComponentAnnotations, applicable(all, "RECORD_COMPONENT"))
		for _, m := range k.Methods() {
			if m.Implicit == types.RecordAccessor && m.Name == decl.Name {
				m.Annotations = applicable(all, "METHOD")
			} else if m.Flags.Has(types.Canonical) && (m.Decl == nil || m.Decl.Compact) {
				m.ParamVars[i].Annotations = applicable(all, "PARAMETER")
			}
		}
	}
}

// isAccessor reports whether m is the accessor of a record component.
func isAccessor(m *types.Method) bool {
	v := m.Owner.Field(m.Name)
	return len(m.Params) == 0 && v != nil && v.Flags.Has(types.Record)
}

// checkRecordMethod checks an explicit accessor or constructor of a record (JLS 8.10.3, 8.10.4).
func (c *checker) checkRecordMethod(m *types.Method) {
	switch k := m.Owner; {
	case !k.Flags.Has(types.Record):
	case isAccessor(m):
		if reason := c.accessorFault(m); reason != "" {
			c.errorf(m.Decl, "invalid accessor method in record %s\n  (%s)", k, reason)
		}
	case m.Flags.Has(types.Canonical):
		if e := flow.ConstructorCall(m.Decl.Body); e != nil {
			c.errorf(e, "invalid canonical constructor in record %s\n"+
				"  (canonical constructor must not contain explicit constructor invocation)", k)
		}
		if reason := canonicalFault(m); reason != "" {
			c.errorf(m.Decl, "invalid canonical constructor in record %s\n  (%s)", k, reason)
		}
	case m.IsConstructor():
		if e := flow.ConstructorCall(m.Decl.Body); e == nil || e.Super {
			c.errorf(m.Decl, "constructor is not canonical, so it must invoke another constructor of class %s", k)
		}
	}
}

func (c *checker) accessorFault(m *types.Method) string {
	switch {
	case !m.Flags.Has(types.Public):
		return "accessor method must be public"
	case !c.u.IsSame(m.Result, m.Owner.Field(m.Name).Type):
		return types.Sprintf("return type of accessor method %s must match the type of record component %s", m, m.Name)
	case m.Throws != nil:
		return "throws clause not allowed for accessor method"
	case m.TypeParams != nil:
		return "accessor method must not be generic"
	case m.Flags.Has(types.Static):
		return "accessor method must not be static"
	}
	return ""
}

func canonicalFault(m *types.Method) string {
	components := m.Owner.Components()
	switch {
	case accessRank(m.Flags) < accessRank(m.Owner.Flags):
		return "attempting to assign stronger access privileges; was " + accessName(m.Owner.Flags)
	case m.TypeParams != nil:
		return "canonical constructor must not declare type variables"
	case m.Throws != nil:
		return "throws clause not allowed for canonical constructor"
	case !slices.EqualFunc(m.ParamVars, components, func(a, b *types.Var) bool {
		return types.Identical(a.Type, b.Type) && a.Decl.(*syntax.VarDecl).Varargs == b.Decl.(*syntax.VarDecl).Varargs
	}):
		return "type and arity of canonical constructor parameters must match the record components"
	case !slices.EqualFunc(m.ParamVars, components, func(a, b *types.Var) bool { return a.Name == b.Name }):
		return "invalid parameter names in canonical constructor"
	}
	return ""
}
