package repl

import (
	"fmt"
	"slices"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// The functions here spell parts of a class file so that two can be compared, however their pools are numbered.

// constantOf spells a constant, and all that it refers to.
func constantOf(f *cf.File, index uint16) string {
	pool := &f.Pool
	first, second := pool.Links(index)
	switch tag := pool.Tag(index); tag {
	case cf.TagInvalid:
		return ""
	case cf.TagUtf8:
		return fmt.Sprintf("%q", pool.Utf8(index))
	case cf.TagInteger, cf.TagLong, cf.TagFloat, cf.TagDouble:
		return fmt.Sprint(tag, pool.Int(index), pool.Long(index), pool.Float(index), pool.Double(index))
	case cf.TagMethodHandle:
		kind, member := pool.MethodHandle(index)
		return fmt.Sprint(tag, kind, constantOf(f, member))
	case cf.TagDynamic, cf.TagInvokeDynamic:
		bootstrap := f.BootstrapMethods()[first]
		return constantsOf(f, append(bootstrap.Arguments, bootstrap.MethodHandle, second))
	default:
		return tag.String() + constantOf(f, first) + constantOf(f, second)
	}
}

func constantsOf(f *cf.File, indices []uint16) string {
	return "(" + join(indices, ",", func(index uint16) string { return constantOf(f, index) }) + ")"
}

// shapeOf spells all of a class but its code.
func shapeOf(f *cf.File) string {
	var b strings.Builder
	describe := func(attributes cf.Attributes, parts ...any) {
		fmt.Fprintln(&b, parts, f.Signature(attributes), slices.Collect(f.AnnotationTypes(attributes)))
	}
	_, isRecord := f.RecordComponents()
	describe(f.Attributes, f.Access, isRecord, f.Name(), f.SuperName(), constantsOf(f, f.Interfaces), constantsOf(f, f.PermittedSubclasses()))
	for _, inner := range f.InnerClasses() {
		if f.Pool.ClassName(inner.Inner) == f.Name() {
			fmt.Fprintln(&b, inner.Access)
		}
	}
	for _, m := range slices.Concat(f.Fields, f.Methods) {
		value, _ := f.Attribute(m.Attributes, cf.AttrConstantValue)
		describe(m.Attributes, m.Access, m.Name, m.Descriptor, constantOf(f, cf.NewCursor(value).U2()), constantsOf(f, f.Exceptions(&m)))
	}
	return b.String()
}

// annotationText joins the annotations of a snippet, and the defaults of their elements.
func (s *snippet) annotationText() (text string) {
	syntax.Inspect(s.node, func(n syntax.Node) bool {
		if m, ok := n.(*syntax.MethodDecl); ok && m.Default != nil {
			text += s.text[m.Start:m.End]
		} else if a, ok := n.(*syntax.Annotation); ok && syntax.QualifiedName(a.Type) != "Override" {
			text += s.text[a.Start:a.End]
		}
		return true
	})
	return text
}

func codeOf(f *cf.File, m *cf.Member) string {
	code := f.Code(m)
	if code == nil {
		return ""
	}
	var b strings.Builder
	for in := range cf.Instructions(code.Bytecode) {
		if in.Index != 0 {
			fmt.Fprintln(&b, in.BCI, in.Op, in.Value, constantOf(f, in.Index))
		} else {
			b.Write(code.Bytecode[in.BCI:in.Next])
		}
	}
	for _, h := range code.Handlers {
		fmt.Fprintln(&b, h.Start, h.End, h.Handler, constantOf(f, h.CatchType))
	}
	return b.String()
}

func linesOf(f *cf.File, m *cf.Member) string {
	var lines []byte
	for _, line := range f.LineNumbers(f.Code(m)) {
		lines = fmt.Appendln(lines, line)
	}
	return string(lines)
}

// isMovable reports whether a method's code would also work in another class of the same nest.
func isMovable(f *cf.File, m *cf.Member, u *types.Universe) bool {
	var allowed func(index uint16, special bool) bool
	allowed = func(index uint16, special bool) bool {
		switch f.Pool.Tag(index) {
		case cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref:
			ref := f.Pool.Ref(index)
			return (!special || ref.Name == cf.ConstructorName) && !mayBeProtected(u, f, ref)
		case cf.TagMethodHandle:
			kind, member := f.Pool.MethodHandle(index)
			return allowed(member, kind == cf.RefInvokeSpecial)
		case cf.TagInvokeDynamic:
			bootstrap, _ := f.Pool.Links(index)
			return !slices.ContainsFunc(f.BootstrapMethods()[bootstrap].Arguments, func(i uint16) bool { return !allowed(i, false) })
		}
		return true
	}
	for in := range cf.Instructions(f.Code(m).Bytecode) {
		if !allowed(in.Index, in.Op == cf.Invokespecial) {
			return false
		}
	}
	return true
}

// mayBeProtected reports whether a class inherits a protected member of that name from outside the session.
func mayBeProtected(u *types.Universe, f *cf.File, ref cf.Ref) bool {
	c, name := u.Class(cf.ToGoString(f.SuperName())), cf.ToGoString(ref.Name)
	if c == nil {
		return true // it extends a local class
	}
	return ref.Class[0] != '[' && name != cf.ConstructorName && slices.ContainsFunc(c.Ancestors(), func(t *types.ClassType) bool {
		owner := t.Class()
		field, isProtected := owner.Field(name), func(m *types.Method) bool { return m.Flags.Has(types.Protected) }
		return owner.Package.Name != packageName &&
			(field != nil && field.Flags.Has(types.Protected) || slices.ContainsFunc(owner.MethodsNamed(name), isProtected))
	})
}
