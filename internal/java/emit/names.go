package emit

import (
	"strconv"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Descriptors that the generated code needs.
const (
	objectType    = "Ljava/lang/Object;"
	stringType    = "Ljava/lang/String;"
	classType     = "Ljava/lang/Class;"
	throwableType = "Ljava/lang/Throwable;"
	handleType    = "Ljava/lang/invoke/MethodHandle;"
	methodType    = "Ljava/lang/invoke/MethodType;"
	callSiteType  = "Ljava/lang/invoke/CallSite;"
	// bootstrapPrefix opens the descriptor of every bootstrap method.
	bootstrapPrefix = "(Ljava/lang/invoke/MethodHandles$Lookup;" + stringType
)

const constructor = syntax.ConstructorName

// library names a method or a field of a class of the JDK.
func library(class, name, descriptor string) bytecode.Member {
	return bytecode.Member{Class: class, Name: name, Descriptor: descriptor}
}

// descriptor spells the erasure of t. It also notes the nested classes that InnerClasses must list.
func (w *classWriter) descriptor(t types.Type) string {
	switch t := types.Erasure(t).(type) {
	case *types.ClassType:
		d, ok := w.descriptors[t]
		if !ok {
			c := t.Class()
			if c.Outer != nil {
				w.descriptor(c.Outer.Raw())
				w.nested = append(w.nested, c)
			}
			d = "L" + cf.FromGoString(c.Name) + ";"
			w.descriptors[t] = d
		}
		return d
	case *types.Array:
		return "[" + w.descriptor(t.Elem)
	case types.Basic:
		if t >= types.Void && t != types.Null {
			return "?V?ZBCSIJFD"[t : t+1]
		}
	}
	return objectType
}

// className spells a reference type as a Class entry does.
func (w *classWriter) className(t types.Type) string { return cf.ClassNameOf(w.descriptor(t)) }

func (w *classWriter) classEntry(c *types.Class) uint16 { return w.pool.Class(w.className(c.Raw())) }

func (w *classWriter) utf8(name string) uint16 { return w.pool.Utf8(cf.FromGoString(name)) }

func (w *classWriter) methodDescriptor(params []types.Type, result types.Type) string {
	b := append(make([]byte, 0, 256), '(')
	for _, param := range params {
		b = append(b, w.descriptor(param)...)
	}
	return string(append(append(b, ')'), w.descriptor(result)...))
}

// descriptorOf includes the parameters that lowering gives a constructor.
func (w *classWriter) descriptorOf(m *types.Method) string {
	params := m.Params
	if m.IsConstructor() {
		params = append(w.plan.Leading(w.u, m.Owner), params...)
		for _, v := range w.plan.Captures(m.Owner) {
			params = append(params, v.Type)
		}
	}
	return w.methodDescriptor(params, m.Result)
}

// member names a field or a method of the erased type owner.
func (w *classWriter) member(owner types.Type, name, descriptor string) bytecode.Member {
	return bytecode.Member{
		Class: w.className(owner), Name: cf.FromGoString(name), Descriptor: descriptor, InInterface: types.IsInterface(owner),
	}
}

func (w *classWriter) own(name, descriptor string) bytecode.Member {
	return w.member(w.class.Raw(), name, descriptor)
}

// qualifier is the type through which code refers to a member of owner that was found in site (JLS 13.1).
func (w *classWriter) qualifier(site types.Type, owner *types.Class) types.Type {
	if c := types.ClassOf(types.Erasure(site)); c != nil && (w.isAccessible(c) || !w.isAccessible(owner)) {
		// Object's methods are named through Object, or since release 18 through an interface.
		if owner.Raw() != w.u.Object && c.IsSubclass(owner) || owner.Raw() == w.u.Object && c.Flags.Has(types.Interface) && w.Release >= 18 {
			return c.Raw()
		}
	}
	return owner.Raw()
}

// isAccessible is the VM's test, which knows nothing of nesting (JVMS 5.4.4).
func (w *classWriter) isAccessible(c *types.Class) bool {
	return c.Flags.Has(types.Public|types.Protected) || c.Package == w.class.Package
}

// outerField is the field of c that holds its enclosing instance.
func (w *classWriter) outerField(c *types.Class) bytecode.Member {
	depth := 0
	for outer := c.Outer; outer.HasOuterInstance; outer = outer.Outer {
		depth++
	}
	return w.member(c.Raw(), freshField(c, "this$"+strconv.Itoa(depth)), w.descriptor(c.Outer.Raw()))
}

// captureField is the field of c that holds its ith captured variable.
func (w *classWriter) captureField(c *types.Class, i int) bytecode.Member {
	captures := w.plan.Captures(c)
	name := "val$" + captures[i].Name
	for _, earlier := range captures[:i] {
		if earlier.Name == captures[i].Name {
			name += "$"
		}
	}
	return w.member(c.Raw(), freshField(c, name), w.descriptor(captures[i].Type))
}

// checkCaptureName refuses, as javac does, a field with the name and descriptor that a captured variable would have.
func (w *classWriter) checkCaptureName(c *types.Class, i int) {
	captured := w.plan.Captures(c)[i]
	if f := c.Field("val$" + captured.Name); f != nil && w.descriptor(f.Type) == w.descriptor(captured.Type) {
		w.diags.Errorf(f.Decl.Head().Pos, "error while generating class %s\n  (the symbol %s conflicts with a compiler-synthesized symbol in %[1]s)",
			types.Sprintf("%s", c), f.Name)
	}
}

func freshField(c *types.Class, name string) string {
	for c.Field(name) != nil {
		name += "$"
	}
	return name
}

// bootstrap adds an entry to BootstrapMethods for a static method of the JDK.
func (w *classWriter) bootstrap(class, name, restOfDescriptor string, args ...uint16) uint16 {
	w.descriptor(w.u.Named("java/lang/invoke/MethodHandles$Lookup"))
	handle := w.handle(cf.RefInvokeStatic, library(class, name, bootstrapPrefix+restOfDescriptor))
	key := string(append(cf.U2(handle), cf.U2(args...)...))
	index, ok := w.bootstraps[key]
	if !ok {
		index = w.pool.AddBootstrap(handle, args...)
		w.bootstraps[key] = index
	}
	return index
}

func (w *classWriter) handle(kind cf.RefKind, m bytecode.Member) uint16 {
	return w.pool.MethodHandle(kind, m.Ref(w.pool))
}
