package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// The values of target_type for the types in code (JVMS 4.7.20).
const (
	targetLocal = 0x40 + iota
	targetResource
	targetCaught
	targetInstanceOf
	targetNew
	targetConstructorRef
	targetMethodRef
	targetCast
	targetConstructorArgument
	targetMethodArgument
	targetConstructorRefArgument
	targetMethodRefArgument
)

// annotatedCode gathers the annotations on the types in one method's code.
type annotatedCode struct {
	*typeAnnotations // nil until there is one
	variables        []annotatedVariable
}

// annotatedVariable waits for the end of the code, when it is known where the variable has a value.
type annotatedVariable struct {
	*types.Var
	described *bytecode.Variable
}

func isAnnotated(t syntax.Expr) (found bool) {
	if _, simple := t.(*syntax.Ident); t == nil || simple {
		return false
	}
	syntax.Inspect(t, func(n syntax.Node) bool {
		_, annotated := n.(*syntax.AnnotatedType)
		found = found || annotated
		return !found
	})
	return found
}

// hasAnnotatedType reports whether a variable that the code declares may have annotations on its type.
func hasAnnotatedType(v *types.Var) bool {
	decl, ok := v.Decl.(*syntax.VarDecl)
	return ok && (v.Kind == types.LocalVar || v.Kind == types.Resource || v.Kind == types.Binding) &&
		decl.Type != nil && (decl.Mods.Annotations != nil || isAnnotated(decl.Type))
}

// annotations starts a target, which is a kind, a table index or a bci, and perhaps one more index.
func (g *generator) annotations(kind byte, at int, index ...byte) *typeAnnotations {
	if g.annotated.typeAnnotations == nil {
		g.annotated.typeAnnotations = &typeAnnotations{classWriter: g.classWriter}
	}
	return g.annotated.on(append([]byte{kind, byte(at >> 8), byte(at)}, index...)...)
}

// annotateType notes the annotations in a type that the next instruction is about.
func (g *generator) annotateType(kind byte, e syntax.Expr, t types.Type, index ...byte) {
	if isAnnotated(e) && g.code.Alive() {
		g.annotations(kind, g.code.PC(), index...).walk(nil, e, t, nil)
	}
}

// annotateEach is annotateType for type arguments, or the parts of an intersection.
func (g *generator) annotateEach(kind byte, list []syntax.Expr) {
	for i, e := range list {
		g.annotateType(kind, e, g.info.TypeOf(e), byte(i))
	}
}

func (g *generator) annotateCast(e syntax.Expr) {
	if both, ok := e.(*syntax.IntersectionType); ok {
		g.annotateEach(targetCast, both.Types)
	} else {
		g.annotateType(targetCast, e, g.info.TypeOf(e), 0)
	}
}

func (g *generator) annotateReference(e *syntax.MethodRef, kind types.RefKind) {
	target, arguments := byte(targetMethodRef), byte(targetMethodRefArgument)
	if kind == types.RefNew || kind == types.RefNewArray {
		target, arguments = targetConstructorRef, targetConstructorRefArgument
	}
	if kind != types.RefBound && kind != types.RefSuper {
		g.annotateType(target, e.X, g.info.TypeOf(e.X))
	}
	g.annotateEach(arguments, e.TypeArgs)
}

func (g *generator) annotateNew(e *syntax.New, c *types.Class) {
	g.annotateEach(targetConstructorArgument, e.TypeArgs)
	if e.Body == nil {
		g.annotateType(targetNew, e.Type, g.info.TypeOf(e))
	} else if isAnnotated(e.Type) {
		g.annotatedSupers[c] = e.Type
		g.annotations(targetNew, g.code.PC()).walk(nil, e.Type, writtenSuper(c), innerPath(nil, c.Raw()))
	}
}

// writtenSuper is the class or the interface that an anonymous class names.
func writtenSuper(c *types.Class) *types.ClassType {
	if c.Interfaces != nil {
		return c.Interfaces[0]
	}
	return c.Super
}

func (g *generator) annotateNewArray(e *syntax.NewArray, t types.Type) {
	if !isAnnotated(e.Elem) && !slices.ContainsFunc(e.Annotations, func(list []*syntax.Annotation) bool { return list != nil }) {
		return
	}
	a := g.annotations(targetNew, g.code.PC())
	var path []byte
	for _, list := range e.Annotations {
		a.record(list, t, path)
		t, path = t.(*types.Array).Elem, append(path, intoArray, 0)
	}
	a.walk(nil, e.Elem, t, path)
}

// annotateCaught notes the annotations of a catch clause, whose first entry in the exception table is given.
func (g *generator) annotateCaught(param *syntax.VarDecl, entry int) {
	alternatives := []syntax.Expr{param.Type}
	if union, ok := param.Type.(*syntax.UnionType); ok {
		alternatives = union.Types
	}
	modifiers := param.Mods.Annotations
	for i, e := range alternatives {
		if (modifiers != nil || isAnnotated(e)) && entry+i < g.code.Handlers() {
			g.annotations(targetCaught, entry+i).walk(modifiers, e, g.info.TypeOf(e), nil)
		}
		modifiers = nil
	}
}

// codeTypeAnnotations returns the attributes for code whose variables are all closed.
func (g *generator) codeTypeAnnotations() []cf.Attribute {
	for _, v := range g.annotated.variables {
		kind, ranges := byte(targetLocal), g.code.Ranges(v.described)
		if v.Kind == types.Resource {
			kind = targetResource
		}
		if ranges != nil {
			g.annotations(kind, len(ranges)/3, cf.U2(ranges...)...).variable(v.Var)
		}
	}
	if g.annotated.typeAnnotations == nil {
		return nil
	}
	return g.annotated.attributes()
}

// lambdaTypeAnnotations are those on a lambda's parameters, which go to the method that implements it.
func (w *classWriter) lambdaTypeAnnotations(e *syntax.Lambda) []cf.Attribute {
	a := typeAnnotations{classWriter: w}
	for i, decl := range e.Params {
		if decl.Type != nil {
			a.on(targetParameter, byte(i)).variable(w.info.VarOf(decl))
		}
	}
	return a.attributes()
}
