package emit

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// writeDeserializer adds the method through which SerializedLambda makes the class's serializable functions again.
func (w *classWriter) writeDeserializer() {
	if w.serializable == nil {
		return
	}
	const refusal = "java/lang/IllegalArgumentException"
	descriptor := "(L" + serializedLambda + ";)" + objectType
	w.addSynthetic(cf.AccPrivate|cf.AccStatic, "$deserializeLambda$", descriptor, func(g *generator, _ []bytecode.Local) {
		for _, f := range w.serializable {
			g.deserialize(f)
		}
		g.code.New(refusal)
		g.code.Text("Invalid lambda deserialization")
		g.code.Invoke(cf.Invokespecial, library(refusal, constructor, "("+stringType+")V"))
		g.code.Op(cf.Athrow)
	})
}

// deserialize returns a new f if the parameter describes it.
func (g *generator) deserialize(f *function) {
	var other bytecode.Label
	for _, property := range [...]struct{ getter, want string }{
		{"getImplMethodName", f.implementation.Name},
		{"getImplClass", f.implementation.Class},
		{"getImplMethodSignature", f.implementation.Descriptor},
		{"getFunctionalInterfaceClass", g.className(f.iface)},
		{"getInstantiatedMethodType", g.methodDescriptor(f.params, f.result)},
	} {
		g.code.Load(0)
		g.code.Invoke(cf.Invokevirtual, library(serializedLambda, property.getter, "()"+stringType))
		g.code.Text(property.want)
		g.code.Invoke(cf.Invokevirtual, library("java/lang/String", "equals", "("+objectType+")Z"))
		g.code.Branch(cf.Ifeq, &other)
	}
	for i, t := range f.captured() {
		g.code.Load(0)
		g.code.Int(int32(i))
		g.code.Invoke(cf.Invokevirtual, library(serializedLambda, "getCapturedArg", "(I)"+objectType))
		g.convert(g.u.Object, g.u.Object, t)
	}
	g.code.InvokeDynamic(f.bootstrap, cf.FromGoString(f.Method.Name), f.factory)
	g.code.Return(objectType)
	g.code.Bind(&other)
}

// captured lists the types of the call site's arguments.
func (f *function) captured() []types.Type {
	if f.bound != nil {
		return []types.Type{f.bound}
	}
	return typesOf(f.captures)
}
