package emit

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// implicitBody writes a method that an enum or a record declares implicitly (JLS 8.9.3, 8.10.3).
func (g *generator) implicitBody(m *types.Method) {
	this, result := g.descriptor(g.class.Raw()), g.descriptor(m.Result)
	switch m.Implicit {
	case types.RecordAccessor:
		g.code.Load(0)
		g.code.Field(cf.Getfield, g.own(m.Name, result))
	case types.RecordObjectMethod:
		g.recordObjectMethod(m)
	case types.EnumValues:
		g.code.Field(cf.Getstatic, g.valuesField())
		g.code.Invoke(cf.Invokevirtual, library(result, "clone", "()"+objectType))
		g.code.Checkcast(result)
	case types.EnumValueOf:
		g.code.Class(this)
		g.code.Load(0)
		g.code.Invoke(cf.Invokestatic, library("java/lang/Enum", "valueOf", "("+classType+stringType+")Ljava/lang/Enum;"))
		g.code.Checkcast(this)
	}
	g.code.Return(result)
}

func (g *generator) recordObjectMethod(m *types.Method) {
	var names []string
	args := []uint16{g.classEntry(g.class), 0}
	for _, v := range g.class.Components() {
		field := g.own(v.Name, g.descriptor(v.Type))
		names, args = append(names, field.Name), append(args, g.handle(cf.RefGetField, field))
	}
	args[1] = g.pool.StringValue(strings.Join(names, ";"))
	bootstrap := g.bootstrap("java/lang/runtime/ObjectMethods", "bootstrap",
		"Ljava/lang/invoke/TypeDescriptor;"+classType+stringType+"["+handleType+")"+objectType, args...)
	g.code.Load(0)
	for _, v := range m.ParamVars {
		g.loadVar(v)
	}
	g.code.InvokeDynamic(bootstrap, m.Name, "("+g.descriptor(g.class.Raw())+g.descriptorOf(m)[1:])
}

func (w *classWriter) valuesField() bytecode.Member {
	return w.own(freshField(w.class, "$VALUES"), "["+w.descriptor(w.class.Raw()))
}

// valuesMethod makes the array of constants, and so leaves a large enum's initializer more room.
func (w *classWriter) valuesMethod() bytecode.Member {
	name := "$values"
	for w.class.MethodsNamed(name) != nil {
		name += "$"
	}
	return w.own(name, "()"+w.valuesField().Descriptor)
}

func (g *generator) enumConstants() {
	for ordinal, constant := range g.class.Decl.Constants {
		scope, call := g.code.Scope(), g.info.CallOf(constant.New)
		field := g.own(constant.Name, g.descriptor(g.class.Raw()))
		g.variable = constant.Name
		g.at(constant.Pos)
		g.code.New(g.className(call.Method.Owner.Raw()))
		g.code.Text(field.Name)
		g.code.Int(int32(ordinal))
		g.initialize(call, g.expressions(constant.New.Args), constant.Pos)
		g.code.Field(cf.Putstatic, field)
		g.code.Close(scope)
	}
	g.at(g.pos)
	g.code.Invoke(cf.Invokestatic, g.valuesMethod())
	g.code.Field(cf.Putstatic, g.valuesField())
}

func (w *classWriter) addEnumValues() {
	field, maker, constants := w.valuesField(), w.valuesMethod(), w.class.Decl.Constants
	w.pool.AddField(cf.AccPrivate|cf.AccStatic|cf.AccFinal|cf.AccSynthetic, field.Name, field.Descriptor)
	w.addSynthetic(cf.AccPrivate|cf.AccStatic, maker.Name, maker.Descriptor, func(g *generator, _ []bytecode.Local) {
		g.array(&types.Array{Elem: w.class.Raw()}, 0, operands{len(constants), func(i int, t types.Type) {
			g.code.Field(cf.Getstatic, w.own(constants[i].Name, w.descriptor(t)))
		}})
		g.code.Return(field.Descriptor)
	})
}
