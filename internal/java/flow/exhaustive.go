package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// coverage decides whether labels cover a type (JLS 14.11.1.1). It works on rows of labels against a list of types,
// splitting the first type into its permitted subtypes or its record components until some row matches everything.
type coverage struct {
	u    *types.Universe
	info *types.Info
}

// row holds a pattern or an enum constant for each type, or nil for anything.
type row []syntax.Node

func isExhaustive(u *types.Universe, info *types.Info, s syntax.Node, selector syntax.Expr, cases []*syntax.Case) bool {
	if !info.SwitchOf(s).Exhaustive || hasDefault(cases) {
		return true
	}
	var rows []row
	for _, clause := range cases {
		for _, label := range clause.Labels {
			if !syntax.IsNull(label) && (clause.Guard == nil || info.ConstOf(clause.Guard) == true) {
				rows = append(rows, row{label})
			}
		}
	}
	return coverage{u, info}.covers(rows, []types.Type{u.Box(info.TypeOf(selector))})
}

func (c coverage) covers(rows []row, columns []types.Type) bool {
	if len(rows) == 0 || len(columns) == 0 {
		return len(rows) > 0
	}
	t, rest := columns[0], columns[1:]
	var general []row
	for _, r := range rows {
		if c.matchesAll(r[0], t) {
			general = append(general, r[1:])
		}
	}
	if covered := c.covers(general, rest); covered || len(general) == len(rows) {
		return covered
	}
	as := func(narrower types.Type) bool { return c.covers(rows, append([]types.Type{narrower}, rest...)) }
	switch t := t.(type) {
	case *types.TypeVar:
		return as(t.Bound)
	case *types.Intersection:
		return slices.ContainsFunc(t.Types, as)
	case *types.ClassType:
		switch k := t.Class(); {
		case k.Flags.Has(types.Enum):
			return len(rest) == 0 && c.coversEnum(rows, k)
		case k.Flags.Has(types.Record):
			return c.coversRecord(rows, t, rest)
		case k.Flags&(types.Sealed|types.Abstract) == types.Sealed|types.Abstract:
			return !slices.ContainsFunc(k.Permitted, func(sub *types.ClassType) bool {
				narrower := c.u.InferSubtype(t, sub.Class())
				return narrower != nil && c.u.IsCastable(t, narrower) && !as(narrower)
			})
		}
	}
	return false
}

func (c coverage) matchesAll(label syntax.Node, t types.Type) bool {
	switch label.(type) {
	case nil, *syntax.AnyPattern:
		return true
	case *syntax.TypePattern:
		return c.u.IsUnconditional(c.info.TypeOf(label), t)
	}
	return false
}

func (c coverage) coversEnum(rows []row, k *types.Class) bool {
	return !slices.ContainsFunc(k.Fields(), func(v *types.Var) bool {
		return v.Flags.Has(types.Enum) && !slices.ContainsFunc(rows, func(r row) bool { return r[0] != nil && c.info.VarOf(r[0]) == v })
	})
}

func (c coverage) coversRecord(rows []row, t *types.ClassType, rest []types.Type) bool {
	components := t.Class().Components()
	var expanded []row
	for _, r := range rows {
		nested := make(row, len(components))
		if p, ok := r[0].(*syntax.RecordPattern); ok && types.ClassOf(c.info.TypeOf(p)) == t.Class() {
			for i, component := range p.Components {
				nested[i] = component
			}
		} else if !c.matchesAll(r[0], t) {
			continue
		}
		expanded = append(expanded, append(nested, r[1:]...))
	}
	var columns []types.Type
	site := c.u.Capture(t)
	for _, v := range components {
		columns = append(columns, c.u.FieldType(site, v))
	}
	return c.covers(expanded, append(columns, rest...))
}
