package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// The values of target_type for the types in declarations (JVMS 4.7.20). A method's type parameters and their
// bounds come one after a class's.
const (
	targetTypeParameter = 0x00
	targetSupertype     = 0x10
	targetBound         = 0x11
	targetField         = 0x13
	targetResult        = 0x14
	targetReceiver      = 0x15
	targetParameter     = 0x16
	targetThrows        = 0x17
)

// The steps of a type_path.
const (
	intoArray = iota
	intoInner
	intoBound
	intoArgument
)

// typeAnnotations gathers the annotations on the types in one declaration.
type typeAnnotations struct {
	*classWriter
	target []byte
	tables [types.RetainRuntime + 1]struct {
		count uint16
		bytes []byte
	}
}

func (a *typeAnnotations) attributes() (out []cf.Attribute) {
	for retention, name := range [...]string{
		types.RetainClass: cf.AttrRuntimeInvisibleTypeAnnotations, types.RetainRuntime: cf.AttrRuntimeVisibleTypeAnnotations,
	} {
		if table := a.tables[retention]; table.count > 0 {
			out = append(out, cf.Attribute{Name: name, Body: append(cf.U2(table.count), table.bytes...)})
		}
	}
	return out
}

func (a *typeAnnotations) on(target ...byte) *typeAnnotations {
	a.target = append(a.target[:0], target...)
	return a
}

// record adds the annotations that were written on t, which is at the end of path.
func (a *typeAnnotations) record(written []*syntax.Annotation, t types.Type, path []byte) {
	for _, annotation := range a.info.TypeAnnotations(written) {
		if retention := annotation.Class.Meta.Retention; retention != types.RetainSource {
			full, table := innerPath(path, t), &a.tables[retention]
			table.count++
			table.bytes = a.appendAnnotation(slices.Concat(table.bytes, a.target, []byte{byte(len(full) / 2)}, full), annotation)
		}
	}
}

// innerPath goes on from the outermost of the types that enclose t to t itself.
func innerPath(path []byte, t types.Type) []byte {
	for c := types.ClassOf(t); c != nil && c.HasOuterInstance; c = c.Outer {
		path = append(path, intoInner, 0)
	}
	return path
}

// walk visits the syntax e of type t. The annotations among a declaration's modifiers belong to the type that
// is closest to them (JLS 9.7.4).
func (a *typeAnnotations) walk(modifiers []*syntax.Annotation, e syntax.Expr, t types.Type, path []byte) {
	switch e := e.(type) {
	case *syntax.AnnotatedType:
		a.record(e.Annotations, t, path)
		a.walk(modifiers, e.Type, t, path)
		return
	case *syntax.ArrayType:
		a.walk(modifiers, e.Elem, t.(*types.Array).Elem, append(path, intoArray, 0))
		return
	case *syntax.TypeApply:
		a.walk(modifiers, e.Type, t, path)
		args := t.(*types.ClassType).Args
		for i := range min(len(e.Args), len(args)) { // a diamond has none written
			a.walk(nil, e.Args[i], args[i], append(innerPath(path, t), intoArgument, byte(i)))
		}
		return
	case *syntax.Wildcard:
		if e.Bound != nil {
			a.walk(nil, e.Bound, t.(*types.Wildcard).Bound, append(path, intoBound, 0))
		}
	case *syntax.Select:
		if c := types.ClassOf(t); c != nil && c.HasOuterInstance {
			a.walk(modifiers, e.X, a.writtenOuter(e.X, t.(*types.ClassType)), path)
			return
		}
	}
	a.record(modifiers, t, path)
}

// writtenOuter is the type of inner's qualifier e. It is raw if e names a subclass with other type arguments.
func (a *typeAnnotations) writtenOuter(e syntax.Expr, inner *types.ClassType) types.Type {
	if apply, ok := e.(*syntax.TypeApply); inner.Outer == nil || ok && len(apply.Args) != len(inner.Outer.Args) {
		return inner.Class().Outer.Raw()
	}
	return inner.Outer
}

func (a *typeAnnotations) variable(v *types.Var) {
	if decl, ok := v.Decl.(*syntax.VarDecl); ok {
		a.walk(decl.Mods.Annotations, decl.Type, v.Type, nil)
	}
}

func (a *typeAnnotations) typeParameters(ofMethod byte, decls []*syntax.TypeParam, params []*types.TypeVar) {
	for i, decl := range decls {
		a.on(targetTypeParameter+ofMethod, byte(i)).record(decl.Annotations, nil, nil)
		bounds := types.Components(params[i].Bound)
		first := byte(boolToInt(types.IsInterface(bounds[0]))) // index 0 is kept for a class
		for j, bound := range decl.Bounds {
			a.on(targetBound+ofMethod, byte(i), first+byte(j)).walk(nil, bound, bounds[j], nil)
		}
	}
}

func (w *classWriter) fieldTypeAnnotations(v *types.Var) []cf.Attribute {
	a := typeAnnotations{classWriter: w}
	a.on(targetField).variable(v)
	return a.attributes()
}

func (w *classWriter) classTypeAnnotations() []cf.Attribute {
	a, c := typeAnnotations{classWriter: w}, w.class
	a.typeParameters(0, c.Decl.TypeParams, c.TypeParams)
	if c.Decl.Extends != nil {
		a.on(targetSupertype, 0xFF, 0xFF).walk(nil, c.Decl.Extends, c.Super, nil)
	}
	if e := w.annotatedSupers[c]; e != nil {
		index := byte(0xFF * boolToInt(c.Interfaces == nil))
		a.on(targetSupertype, index, index).walk(nil, e, writtenSuper(c), nil)
	}
	for i, super := range c.Decl.Implements {
		a.on(targetSupertype, byte(i>>8), byte(i)).walk(nil, super, c.Interfaces[i], nil)
	}
	return a.attributes()
}

func (w *classWriter) methodTypeAnnotations(m *types.Method) []cf.Attribute {
	a := typeAnnotations{classWriter: w}
	for i, v := range m.ParamVars {
		a.on(targetParameter, byte(i)).variable(v)
	}
	if m.Implicit == types.RecordAccessor {
		a.on(targetResult).variable(m.Owner.Field(m.Name))
	}
	decl := m.Decl
	if decl == nil {
		return a.attributes()
	}
	a.typeParameters(1, decl.TypeParams, m.TypeParams)
	result, receiver := m.Result, m.Owner
	if m.IsConstructor() {
		result, receiver = m.Owner.This, m.Owner.Outer
	}
	a.on(targetResult).walk(decl.Mods.Annotations, decl.Result, result, nil)
	if decl.Receiver != nil && receiver != nil {
		a.on(targetReceiver).walk(decl.Receiver.Mods.Annotations, decl.Receiver.Type, receiver.This, nil)
	}
	for i, thrown := range decl.Throws {
		a.on(targetThrows, byte(i>>8), byte(i)).walk(nil, thrown, m.Throws[i], nil)
	}
	return a.attributes()
}
