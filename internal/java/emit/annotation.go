package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// declarationAttributes are those that classes, fields, methods and record components have in common.
func (w *classWriter) declarationAttributes(signature string, flags types.Flags, list []*types.Annotation) (out []cf.Attribute) {
	if signature != "" {
		out = append(out, cf.Attribute{Name: cf.AttrSignature, Body: cf.U2(w.utf8(signature))})
	}
	if flags.Has(types.Deprecated) {
		out = append(out, cf.Attribute{Name: cf.AttrDeprecated})
	}
	if kept := retained(list, types.RetainRuntime); kept != nil {
		out = append(out, cf.Attribute{Name: cf.AttrRuntimeVisibleAnnotations, Body: w.appendAnnotations(nil, kept)})
	}
	if kept := retained(list, types.RetainClass); kept != nil {
		out = append(out, cf.Attribute{Name: cf.AttrRuntimeInvisibleAnnotations, Body: w.appendAnnotations(nil, kept)})
	}
	return out
}

func retained(list []*types.Annotation, retention types.Retention) (kept []*types.Annotation) {
	for _, a := range list {
		if a.Class.Meta.Retention == retention {
			kept = append(kept, a)
		}
	}
	return kept
}

// parameterAnnotations appends an attribute if any parameter has an annotation with that retention.
func (w *classWriter) parameterAnnotations(out []cf.Attribute, name string, retention types.Retention, params []*types.Var) []cf.Attribute {
	kept := func(v *types.Var) []*types.Annotation { return retained(v.Annotations, retention) }
	if !slices.ContainsFunc(params, func(v *types.Var) bool { return kept(v) != nil }) {
		return out
	}
	body := []byte{byte(len(params))}
	for _, v := range params {
		body = w.appendAnnotations(body, kept(v))
	}
	return append(out, cf.Attribute{Name: name, Body: body})
}

func (w *classWriter) appendAnnotations(b []byte, list []*types.Annotation) []byte {
	b = append(b, cf.U2(uint16(len(list)))...)
	for _, a := range list {
		b = w.appendAnnotation(b, a)
	}
	return b
}

func (w *classWriter) appendAnnotation(b []byte, a *types.Annotation) []byte {
	b = append(b, cf.U2(w.pool.Utf8(w.descriptor(a.Class.Raw())), uint16(len(a.Elements)))...)
	for _, e := range a.Elements {
		b = w.appendElementValue(append(b, cf.U2(w.utf8(e.Method.Name))...), e.Method.Result, e.Value)
	}
	return b
}

// appendElementValue writes an element_value of type t (JVMS 4.7.16.1).
func (w *classWriter) appendElementValue(b []byte, t types.Type, value types.ElementValue) []byte {
	tagged := func(tag byte, values ...uint16) []byte { return append(append(b, tag), cf.U2(values...)...) }
	switch value := value.(type) {
	case []types.ElementValue:
		b = tagged('[', uint16(len(value)))
		for _, element := range value {
			b = w.appendElementValue(b, t.(*types.Array).Elem, element)
		}
		return b
	case *types.Annotation:
		return w.appendAnnotation(append(b, '@'), value)
	case *types.Var:
		return tagged('e', w.pool.Utf8(w.descriptor(value.Type)), w.utf8(value.Name))
	case types.Type:
		return tagged('c', w.pool.Utf8(w.descriptor(value)))
	case string:
		return tagged('s', w.pool.Utf8(value))
	}
	return tagged(w.descriptor(t)[0], w.constantEntry(value))
}
