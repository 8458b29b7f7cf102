package emit

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// concatenate writes a string concatenation (JLS 15.18.1). Unless first is nil, a reference of that type is
// already on the stack and comes before the parts of e.
func (g *generator) concatenate(first types.Type, e syntax.Expr) {
	parts := g.stringParts(nil, e)
	if g.InlineConcat || g.Release < 9 {
		g.concatenateInline(first, parts)
	} else {
		g.concatenateDynamic(first, parts)
	}
}

func (g *generator) stringParts(parts []syntax.Expr, e syntax.Expr) []syntax.Expr {
	if sum, ok := syntax.Unparen(e).(*syntax.Binary); ok && g.info.ConstOf(sum) == nil && types.IsReference(g.info.TypeOf(sum)) {
		return g.stringParts(g.stringParts(parts, sum.X), sum.Y)
	}
	return append(parts, e)
}

// stringPart pushes an operand and returns its descriptor: a primitive's, String's or Object's.
func (g *generator) stringPart(e syntax.Expr) string {
	t := g.erasedType(e)
	if !types.IsPrimitive(t) && t != g.u.String {
		t = g.u.Object
	}
	g.exprAs(e, t)
	return g.descriptor(t)
}

func (g *generator) concatenateInline(first types.Type, parts []syntax.Expr) {
	const builder = "java/lang/StringBuilder"
	add := func(t string) {
		if t == "B" || t == "S" {
			t = "I"
		}
		g.code.Invoke(cf.Invokevirtual, library(builder, "append", "("+t+")L"+builder+";"))
	}
	g.code.New(builder)
	g.code.Invoke(cf.Invokespecial, library(builder, constructor, "()V"))
	if first != nil {
		g.code.Swap()
		add(objectType)
	}
	for _, part := range parts {
		add(g.stringPart(part))
	}
	g.code.Invoke(cf.Invokevirtual, library(builder, "toString", "()"+stringType))
}

func (g *generator) concatenateDynamic(first types.Type, parts []syntax.Expr) {
	// The limits keep a call within StringConcatFactory's 200 slots, and its recipe within a pool entry.
	const mostOperands, longestRecipe = 99, 30000
	var recipe, params string
	operands := 0
	add := func(t string) {
		if t == objectType { // convert now, since a later operand may change the object
			g.code.Invoke(cf.Invokestatic, library("java/lang/String", "valueOf", "("+objectType+")"+stringType))
			t = stringType
		}
		recipe, params, operands = recipe+"\x01", params+t, operands+1
	}
	join := func() {
		bootstrap := g.bootstrap("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
			methodType+stringType+"["+objectType+")"+callSiteType, g.pool.StringValue(recipe))
		g.code.InvokeDynamic(bootstrap, "makeConcatWithConstants", "("+params+")"+stringType)
		recipe, params, operands = "", "", 0
	}
	if first == g.u.String {
		add(stringType)
	} else if first != nil {
		add(objectType)
	}
	for _, part := range parts {
		if operands == mostOperands {
			join()
			add(stringType)
		}
		if text, ok := g.info.ConstOf(part).(string); ok && len(recipe)+len(text) < longestRecipe && !strings.ContainsAny(text, "\x01\x02") {
			recipe += text
		} else {
			add(g.stringPart(part))
		}
	}
	join()
}
