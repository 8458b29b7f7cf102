package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sprintf is fmt.Sprintf for diagnostics. It spells types, classes, methods and lists of types as javac does: by
// simple names unless two classes in the message share one, and with numbers on captured and same-named variables.
func Sprintf(format string, args ...any) string {
	var p printer
	spelled := make([]any, len(args))
	for range 2 { // The first round only meets the symbols.
		for i, arg := range args {
			spelled[i] = p.value(arg)
		}
	}
	return fmt.Sprintf(format, spelled...)
}

// Qualified spells a list of types with fully qualified names.
func Qualified(list []Type) string { return (&printer{qualified: true}).list(list) }

// printer remembers the symbols that it has spelled.
type printer struct {
	qualified     bool
	classes       []*Class
	vars          []*TypeVar
	intersections []*Intersection
}

func (p *printer) value(arg any) any {
	switch arg := arg.(type) {
	case Type:
		return p.typ(arg)
	case []Type:
		return p.list(arg)
	case []any:
		names := make([]string, len(arg))
		for i, part := range arg {
			names[i] = fmt.Sprint(p.value(part))
		}
		return strings.Join(names, ",")
	case *Class:
		return p.class(arg)
	case *Method:
		return p.method(arg)
	}
	return arg
}

// meet returns the number of x among the things met that are alike, and how many of those there are.
func meet[T comparable](met *[]T, x T, alike func(T) bool) (number, count int) {
	if !slices.Contains(*met, x) {
		*met = append(*met, x)
	}
	for _, other := range *met {
		if alike(other) {
			if count++; other == x {
				number = count
			}
		}
	}
	return number, count
}

func (p *printer) class(c *Class) string {
	if c.Nesting == Anonymous {
		return "<anonymous " + strings.ReplaceAll(c.Name, "/", ".") + ">"
	}
	if _, count := meet(&p.classes, c, func(other *Class) bool { return other.Simple == c.Simple }); count > 1 || p.qualified {
		return c.QualifiedName()
	}
	name := c.Simple
	for ; c.Nesting == Member && c.HasOuterInstance; c = c.Outer {
		name = c.Outer.Simple + "." + name
	}
	return name
}

func (p *printer) typ(t Type) string {
	switch t := t.(type) {
	case *ClassType:
		if c := t.Class(); c.Nesting == Anonymous {
			supers := c.Supertypes()
			return "<anonymous " + p.typ(supers[len(supers)-1]) + ">"
		}
		name := p.class(t.Class())
		if t.Outer != nil && t.class.Nesting == Member {
			name = p.typ(t.Outer) + "." + t.class.Simple
		}
		if t.Args != nil {
			name += "<" + p.list(t.Args) + ">"
		}
		return name
	case *Array:
		return p.typ(t.Elem) + "[]"
	case *TypeVar:
		number, count := meet(&p.vars, t, func(other *TypeVar) bool { return other.Name == t.Name })
		if count > 1 || t.Name == capturedName {
			return t.Name + "#" + strconv.Itoa(number)
		}
		return t.Name
	case *InferenceVar:
		if t.Inst != nil {
			return p.typ(t.Inst)
		}
		return p.typ(t.Param)
	case *Intersection:
		number, _ := meet(&p.intersections, t, func(*Intersection) bool { return true })
		return "INT#" + strconv.Itoa(number)
	case *Wildcard:
		if t.Bound == nil {
			return "?"
		} else if t.Super {
			return "? super " + p.typ(t.Bound)
		}
		return "? extends " + p.typ(t.Bound)
	}
	return t.String()
}

func (p *printer) list(list []Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = p.typ(t)
	}
	return strings.Join(names, ",")
}

func (p *printer) method(m *Method) string {
	name := m.Name
	if m.IsConstructor() {
		name = m.Owner.Simple
	}
	if len(m.TypeParams) > 0 {
		name = "<" + p.list(AsTypes(m.TypeParams)) + ">" + name
	}
	params := p.list(m.Params)
	if m.Flags.Has(Varargs) {
		params = strings.TrimSuffix(params, "[]") + "..."
	}
	return name + "(" + params + ")"
}

func (b Basic) String() string {
	return [...]string{"<any>", "void", "<null>", "boolean", "byte", "char", "short", "int", "long", "float", "double"}[b]
}

func (t *ClassType) String() string    { return new(printer).typ(t) }
func (t *Array) String() string        { return new(printer).typ(t) }
func (t *TypeVar) String() string      { return new(printer).typ(t) }
func (t *Wildcard) String() string     { return new(printer).typ(t) }
func (t *Intersection) String() string { return new(printer).typ(t) }
func (t *InferenceVar) String() string { return new(printer).typ(t) }
func (c *Class) String() string        { return new(printer).class(c) }
func (m *Method) String() string       { return new(printer).method(m) }
