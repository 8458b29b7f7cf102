package types

import "slices"

// Erasure returns the erasure of t (JLS 4.6).
func Erasure(t Type) Type {
	switch t := t.(type) {
	case *ClassType:
		return &t.class.raw
	case *Array:
		if elem := Erasure(t.Elem); elem != t.Elem {
			return &Array{elem}
		}
	case *TypeVar:
		return Erasure(t.Bound)
	case *Intersection:
		return Erasure(t.Types[0])
	case *InferenceVar:
		if t.Inst != nil {
			return Erasure(t.Inst)
		}
		return Erasure(t.Param)
	}
	return t
}

// Erased returns the erasure of a method's type.
func (t MethodType) Erased() MethodType {
	t = t.Map(Erasure)
	t.TypeParams = nil
	return t
}

// SameErasure reports whether two lists of types have the same erasure.
func SameErasure(a, b []Type) bool {
	return slices.EqualFunc(a, b, func(s, t Type) bool { return mayBeSame(s, t) && Identical(Erasure(s), Erasure(t)) })
}

// Descriptor returns the descriptor of t's erasure (JVMS 4.3.2), in UTF-8. The null type counts as Object.
func Descriptor(t Type) string { return string(AppendDescriptor(make([]byte, 0, 64), t)) }

// AppendDescriptor appends what Descriptor returns.
func AppendDescriptor(b []byte, t Type) []byte { return appendSignature(b, Erasure(t)) }

// Descriptor returns the descriptor of the method type's erasure (JVMS 4.3.3), in UTF-8.
func (t MethodType) Descriptor() string {
	b := append(make([]byte, 0, 128), '(')
	for _, param := range t.Params {
		b = AppendDescriptor(b, param)
	}
	return string(AppendDescriptor(append(b, ')'), t.Result))
}

// IsGeneric reports whether erasure changes t, so that a declaration of that type needs a Signature attribute.
func IsGeneric(t Type) bool { return Erasure(t) != t }

// Signature returns the signature of a field's or a variable's type (JVMS 4.7.9.1), or "" if it needs none.
func Signature(t Type) string {
	if !IsGeneric(t) {
		return ""
	}
	return string(appendSignature(nil, t))
}

// Signature returns a method's signature, or "" if it needs none.
func (t MethodType) Signature() string {
	throws := slices.ContainsFunc(t.Throws, IsGeneric)
	if len(t.TypeParams) == 0 && !throws && !IsGeneric(t.Result) && !slices.ContainsFunc(t.Params, IsGeneric) {
		return ""
	}
	b := append(appendTypeParams(nil, t.TypeParams), '(')
	for _, param := range t.Params {
		b = appendSignature(b, param)
	}
	b = appendSignature(append(b, ')'), t.Result)
	if throws {
		for _, thrown := range t.Throws {
			b = appendSignature(append(b, '^'), thrown)
		}
	}
	return string(b)
}

// Signature returns a class's signature, or "" if it needs none.
func (c *Class) Signature() string {
	supers := c.Supertypes()
	if len(c.TypeParams) == 0 && !slices.ContainsFunc(supers, (*ClassType).IsParameterized) {
		return ""
	}
	b := appendTypeParams(nil, c.TypeParams)
	for _, super := range supers {
		b = appendSignature(b, super)
	}
	return string(b)
}

func appendTypeParams(b []byte, params []*TypeVar) []byte {
	if len(params) == 0 {
		return b
	}
	b = append(b, '<')
	for _, param := range params {
		b = append(b, param.Name...)
		bounds := Components(param.Bound)
		if IsInterface(bounds[0]) {
			b = append(b, ':')
		}
		for _, bound := range bounds {
			b = appendSignature(append(b, ':'), bound)
		}
	}
	return append(b, '>')
}

// appendSignature writes a type that source cannot denote as its erasure.
func appendSignature(b []byte, t Type) []byte {
	switch t := t.(type) {
	case Basic:
		if t == Null || t == Invalid {
			return append(b, "Ljava/lang/Object;"...)
		}
		return append(b, basicDescriptors[t])
	case *ClassType:
		return append(appendClassSignature(append(b, 'L'), t), ';')
	case *Array:
		return appendSignature(append(b, '['), t.Elem)
	case *TypeVar:
		if t.Wildcard == nil {
			return append(append(append(b, 'T'), t.Name...), ';')
		}
	case *Wildcard:
		switch {
		case t.Bound == nil:
			return append(b, '*')
		case t.Super:
			return appendSignature(append(b, '-'), t.Bound)
		}
		return appendSignature(append(b, '+'), t.Bound)
	}
	return appendSignature(b, Erasure(t))
}

func appendClassSignature(b []byte, t *ClassType) []byte {
	if t.Outer != nil && t.Class().Nesting == Member {
		b = append(append(appendClassSignature(b, t.Outer), '.'), t.class.Simple...)
	} else {
		b = append(b, t.class.Name...)
	}
	if t.Args == nil {
		return b
	}
	b = append(b, '<')
	for _, arg := range t.Args {
		b = appendSignature(b, arg)
	}
	return append(b, '>')
}
