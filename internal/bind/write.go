package bind

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// writer lays the source out by itself, since go/format would add to the start-up of every bromo command. So nothing that it
// writes needs aligning in columns.
type writer struct {
	*generator
	bytes.Buffer
	// symbols are the names of the file's variables, each of which starts with an underscore as no parameter does.
	symbols scope
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func (g *generator) write() []byte {
	w := &writer{generator: g, symbols: scope{}}
	w.printf("%s\npackage %s\n\nimport (\n\t\"context\"\n\n\t\"github.com/bromo-vm/bromo\"\n)\n", Header, g.Package)
	for _, c := range g.classes {
		w.writeType(c)
		for _, m := range c.members {
			switch {
			case !m.wanted:
			case m.isField():
				w.writeField(c, m)
			default:
				w.writeMethod(c, m)
			}
		}
		if c.funcs != "" && c.only == nil {
			w.writeImplementation(c)
		}
	}
	return w.Bytes()
}

func (w *writer) writeType(c *class) {
	java := inComment(c.javaName())
	w.printf("\n// %s wraps %s. Its zero value is null.\n%stype %[1]s struct{ *bromo.Object }\n", c.name, java, deprecation(c.file, c.file.Attributes))
	if !c.file.Access.Has(classfile.AccFinal) {
		w.printf("\n// %s is the wrapper of %s or of a subtype, or nil.\ntype %[1]s interface {\n\tbromo.Target\n\t%[3]s() %[4]s\n}\n", c.anyKind, java, c.cast, c.name)
	}
	w.printf(`
// %[1]s casts an object to %[2]s, or converts a Go value to that.
func %[1]s(ctx context.Context, vm *bromo.VM, value any) (%[3]s, error) {
	object, err := vm.Cast(ctx, %[4]q, value)
	return %[3]s{object}, err
}
`, c.cast, java, c.name, c.javaName())
	for _, super := range c.upcasts {
		if !super.file.Access.Has(classfile.AccFinal) {
			w.printf("\n// %s returns the object as %s.\nfunc (o %s) %[1]s() %[4]s {\n\treturn %[4]s{o.Object}\n}\n", super.cast, inComment(super.javaName()), c.name, super.name)
		}
	}
}

// parameter is one of a Go function's.
type parameter struct {
	name, typ  string
	isVariadic bool
}

func (w *writer) parametersOf(m *member, way direction) []parameter {
	params := make([]parameter, len(m.params))
	for i, name := range nameParameters(m) {
		params[i] = parameter{name, w.goType(m, m.params[i], way), way == toJava && m.isVariadic() && i == len(params)-1}
	}
	return params
}

func (m *member) isVariadic() bool {
	return m.Access.Has(classfile.AccVarargs) && len(m.params) > 0 && m.params[len(m.params)-1][0] == '['
}

// signature spells a function's parameters, after some that it has anyway, and its results.
func signature(first string, params []parameter, result string) string {
	for _, p := range params {
		if p.isVariadic {
			p.typ = "..." + strings.TrimPrefix(p.typ, "[]")
		}
		first += ", " + p.name + " " + p.typ
	}
	if result == primitiveType(classfile.Void) {
		return "(" + first + ") error"
	}
	return "(" + first + ") (" + result + ", error)"
}

func (w *writer) writeMethod(c *class, m *member) {
	result := c.name
	if !m.isConstructor() {
		result = w.goType(m, classfile.ReturnType(m.Descriptor), toGo)
	}
	w.writeUse(c, m, m.name, "calls", "Method: "+quote(m.Name+m.Descriptor), w.parametersOf(m, toJava), result)
}

func (w *writer) writeField(c *class, m *member) {
	if literal := constant(m); literal != "" {
		typ := strings.TrimPrefix(w.goType(m, m.Descriptor, toGo), "*")
		w.printf("\n// %s is %s.\n%sconst %[1]s %[4]s = %[5]s\n", m.name, m.inComment(), deprecation(m.holder, m.Attributes), typ, literal)
		return
	}
	w.writeUse(c, m, m.name, "reads", "Get: "+quote(m.Name), nil, w.goType(m, m.Descriptor, toGo))
	if m.setter != "" {
		value := parameter{name: "value", typ: w.goType(m, m.Descriptor, toJava)}
		w.writeUse(c, m, m.setter, "writes", "Set: "+quote(m.Name), []parameter{value}, primitiveType(classfile.Void))
	}
}

// writeUse writes a function, and the symbol that it uses, of which selector is a field.
func (w *writer) writeUse(c *class, m *member, name, verb, selector string, params []parameter, result string) {
	receiver, first, vm, symbol, args := "", "ctx context.Context, vm *bromo.VM", "vm", "_"+name, ""
	if m.hasReceiver() {
		receiver, first, vm, symbol, args = "(o "+c.name+") ", "ctx context.Context", "o.Object.VM()", "_"+c.name+"_"+name, ", bromo.Arg(o.Object)"
	}
	for _, p := range params {
		args += ", bromo.Arg(" + p.name + ")"
	}
	symbol = w.symbols.claim(symbol)
	use := "Use[" + result + "]"
	if result == primitiveType(classfile.Void) {
		use = "Do"
	}
	w.printf("\n// %s %s %s.\n%s", name, verb, m.inComment(), deprecation(m.holder, m.Attributes))
	w.printf("func %s%s%s {\n\treturn bromo.%s(ctx, %s, &%s%s)\n}\n", receiver, name, signature(first, params, result), use, vm, symbol, args)
	w.printf("\nvar %s = bromo.Symbol{Class: %q, %s}\n", symbol, c.javaName(), selector)
}

// writeImplementation writes the means to implement an interface in Go.
func (w *writer) writeImplementation(c *class) {
	methods := slices.DeleteFunc(slices.Clone(c.members), func(m *member) bool { return m.isField() || !m.hasReceiver() })
	w.printf("\n// %s implements %s. Each abstract method needs a function.\ntype %[1]s struct {\n", c.funcs, inComment(c.javaName()))
	for _, m := range methods {
		result := w.goType(m, classfile.ReturnType(m.Descriptor), toJava)
		w.printf("\t// %s is %s.\n\t%[1]s func%[3]s\n", m.name, m.inComment(), signature("ctx context.Context", w.parametersOf(m, toGo), result))
	}
	w.printf("}\n\n// %s makes an instance of %s that calls Go.\n", c.implement, inComment(c.javaName()))
	w.printf("func %s(ctx context.Context, vm *bromo.VM, funcs %s) (%s, error) {\n\tmethods := bromo.Methods{}\n", c.implement, c.funcs, c.name)
	for _, m := range methods {
		w.printf("\tif funcs.%s != nil {\n\t\tmethods[%s] = funcs.%[1]s\n\t}\n", m.name, quote(m.signature()))
	}
	w.printf("\treturn %s(ctx, vm, methods)\n}\n", c.cast)
}

func quote(modified string) string { return strconv.Quote(classfile.ToGoString(modified)) }

func deprecation(file *classfile.File, attributes classfile.Attributes) string {
	if _, is := file.Attribute(attributes, classfile.AttrDeprecated); is {
		return "//\n// Deprecated: Java's class file says so.\n"
	}
	return ""
}

// inComment spells a member much as Java declares it.
func (m *member) inComment() string {
	text := classfile.BinaryName(m.holder.Name()) + "." + m.Name
	if m.isField() {
		return inComment(classfile.ToGoString(text))
	}
	if m.isConstructor() {
		text = "new " + classfile.BinaryName(m.holder.Name())
	} else if m.Access.Has(classfile.AccAbstract) {
		text = "abstract " + text
	}
	params := classfile.SourceParameters(m.Descriptor)
	if m.isVariadic() {
		params = strings.TrimSuffix(params, "[]") + "..."
	}
	return inComment(classfile.ToGoString(text + "(" + params + ")"))
}

// inComment replaces what could end a line, mislead a reader or be respelled by gofmt.
func inComment(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == '`' || r == '\'' {
			return '?'
		}
		return r
	}, text)
}
