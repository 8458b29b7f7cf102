package types

import "strings"

// signatureReader parses descriptors and signatures (JVMS 4.7.9.1). Malformed text gives some type, and ends.
type signatureReader struct {
	rest   string
	class  *Class
	params []*TypeVar // the innermost type parameters
}

func (r *signatureReader) accept(b byte) bool {
	if r.rest == "" || r.rest[0] != b {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

// before reports whether more comes before the closing character, which it consumes if not.
func (r *signatureReader) before(closing byte) bool { return r.rest != "" && !r.accept(closing) }

func (r *signatureReader) name() (name string) {
	end := 0
	for end < len(r.rest) && r.rest[end] != ';' && r.rest[end] != '<' && r.rest[end] != '.' && r.rest[end] != ':' {
		end++
	}
	name, r.rest = r.rest[:end], r.rest[end:]
	return name
}

// typeParams reads the list twice, because a bound may mention a later parameter.
func (r *signatureReader) typeParams() []*TypeVar {
	if !r.accept('<') {
		return nil
	}
	start, params := r.rest, []*TypeVar(nil)
	for pass := range 2 {
		r.rest, r.params = start, params
		for i := 0; r.before('>'); i++ {
			name := r.name()
			var bounds []Type
			for r.accept(':') {
				if !strings.HasPrefix(r.rest, ":") {
					bounds = append(bounds, r.typ())
				}
			}
			if bounds == nil {
				r.rest, bounds = "", []Type{r.class.universe.Object}
			}
			if pass == 0 {
				params = append(params, &TypeVar{Name: name})
			}
			params[i].Bound = Intersect(bounds)
		}
	}
	return params
}

func (r *signatureReader) methodType() (t MethodType) {
	t.TypeParams = r.typeParams()
	r.accept('(')
	for r.before(')') {
		t.Params = append(t.Params, r.typ())
	}
	t.Result = r.typ()
	for r.accept('^') {
		t.Throws = append(t.Throws, r.typ())
	}
	return t
}

func (r *signatureReader) typ() Type {
	switch {
	case r.accept('['):
		return &Array{r.typ()}
	case r.accept('T'):
		name := r.name()
		r.accept(';')
		return r.typeVar(name)
	case r.rest == "" || r.rest[0] == 'L':
		return r.classType()
	}
	basic := BasicOf(r.rest[0])
	r.rest = r.rest[1:]
	return basic
}

func (r *signatureReader) typeVar(name string) Type {
	for params, c := r.params, r.class; ; params, c = c.TypeParams, c.Outer {
		if v := FindTypeVar(params, name); v != nil {
			return v
		}
		if c == nil {
			return r.class.universe.Object
		}
	}
}

// FindTypeVar returns the variable of that name, or nil.
func FindTypeVar(vars []*TypeVar, name string) *TypeVar {
	for _, v := range vars {
		if v.Name == name {
			return v
		}
	}
	return nil
}

func (r *signatureReader) classType() *ClassType {
	u := r.class.universe
	if !r.accept('L') {
		r.rest = ""
		return u.Object
	}
	var t *ClassType
	for name := r.name(); ; name += "$" + r.name() {
		var args []Type
		if r.accept('<') {
			for r.before('>') {
				args = append(args, r.typeArgument())
			}
		}
		t = u.Named(name).class.Parameterize(t, args...)
		if !r.accept('.') {
			r.accept(';')
			return t
		}
	}
}

func (r *signatureReader) typeArgument() Type {
	switch {
	case r.accept('*'):
		return &Wildcard{}
	case r.accept('+'):
		return &Wildcard{Bound: r.typ()}
	case r.accept('-'):
		return &Wildcard{Super: true, Bound: r.typ()}
	}
	return r.typ()
}
