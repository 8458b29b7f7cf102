package types

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// This file reads the annotations in class files that matter to the compiler (JVMS 4.7.16).

// written is an annotation or, if it has a tag, a constant among the values of one of its elements.
type written struct {
	annotation string // a binary name
	element    string
	tag        byte
	index      uint16 // into the pool; for an enum constant, of its name
}

// eachWritten visits the annotations of one attribute, leaving out those nested in others.
func (c *Class) eachWritten(attributes classfile.Attributes, attribute string, visit func(written)) {
	body, ok := c.file.Attribute(attributes, attribute)
	if !ok {
		return
	}
	pool, in := &c.file.Pool, classfile.NewCursor(body)
	var annotation func(depth int)
	var value func(of written, depth int)
	value = func(of written, depth int) {
		switch of.tag = in.U1(); {
		case of.tag == 0 || depth > 16:
			in = classfile.NewCursor(nil) // the rest cannot be trusted
		case of.tag == '@':
			annotation(depth + 1)
		case of.tag == '[':
			for n := in.U2(); n > 0 && !in.Truncated(); n-- {
				value(of, depth+1)
			}
		default:
			if of.tag == 'e' {
				in.U2()
			}
			if of.index = in.U2(); of.annotation != "" {
				visit(of)
			}
		}
	}
	annotation = func(depth int) {
		var of written
		if descriptor := pool.Utf8(in.U2()); depth == 0 {
			of.annotation = strings.TrimSuffix(strings.TrimPrefix(descriptor, "L"), ";")
			visit(of)
		}
		for n := in.U2(); n > 0 && !in.Truncated(); n-- {
			of.element = pool.Utf8(in.U2())
			value(of, depth)
		}
	}
	for n := in.U2(); n > 0 && !in.Truncated(); n-- {
		annotation(0)
	}
}

// marks returns the flags that the attributes of a class or member stand for.
func (c *Class) marks(attributes classfile.Attributes) (flags Flags) {
	if _, ok := c.file.Attribute(attributes, classfile.AttrDeprecated); ok {
		flags = Deprecated
	}
	mark := func(w written) {
		switch holds := w.tag == 'Z' && c.file.Pool.Int(w.index) != 0; w.annotation {
		case "java/lang/Deprecated":
			if flags |= Deprecated; holds && w.element == "forRemoval" {
				flags |= ForRemoval
			}
		case "java/lang/SafeVarargs":
			flags |= SafeVarargs
		case "jdk/internal/ValueBased", "jdk/internal/ValueBased+Annotation":
			flags |= ValueBased
		case "jdk/internal/javac/PreviewFeature":
			if w.tag == 0 {
				flags |= Preview
			} else if holds && w.element == "reflective" {
				flags &^= Preview
			}
		}
	}
	c.eachWritten(attributes, classfile.AttrRuntimeVisibleAnnotations, mark)
	c.eachWritten(attributes, classfile.AttrRuntimeInvisibleAnnotations, mark)
	return flags
}

// readMeta picks out the meta-annotations of an annotation interface.
func (c *Class) readMeta() {
	c.eachWritten(c.file.Attributes, classfile.AttrRuntimeVisibleAnnotations, func(w written) {
		switch name := strings.TrimPrefix(w.annotation, "java/lang/annotation/"); {
		case w.tag == 0 && name == "Target":
			c.Meta.Targets = []string{}
		case w.tag == 0:
			c.Meta.Mark(w.annotation)
		case w.tag == 'e' && name == "Target":
			c.Meta.Targets = append(c.Meta.Targets, c.file.Pool.Utf8(w.index))
		case w.tag == 'e' && name == "Retention":
			c.Meta.SetRetention(c.file.Pool.Utf8(w.index))
		case w.tag == 'c' && name == "Repeatable":
			c.Meta.Container = c.universe.Named(text(classfile.ClassNameOf(c.file.Pool.Utf8(w.index))))
		}
	})
}
