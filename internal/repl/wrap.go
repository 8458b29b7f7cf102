package repl

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// Each snippet is compiled inside a class of its own, which imports the declarations that it mentions.
const (
	packageName = "REPL"
	classPrefix = packageName + "/$Snippet"
	// ownSuffix ends the name under which a snippet's code has its own method or variable, so as to hide no other.
	ownSuffix = "$own"
	// bodyInterface is what a method's holder calls.
	bodyInterface = "Body$"
	// linkField holds the body.
	linkField = "link$"
)

// unit is the source of such a class. The snippet's text keeps its line numbers there.
type unit struct {
	strings.Builder
	snippet *snippet
	class   string
	pieces  []piece
	lines   int // how many have ended
}

// piece is a part of a unit that is the user's.
type piece struct{ at, from, to syntax.Pos }

func simpleName(class string) string { return class[strings.LastIndexByte(class, '/')+1:] }

func newUnit(s *snippet, class, imports string) *unit {
	u := &unit{snippet: s, class: class}
	u.add("package %s; %s", packageName, imports)
	return u
}

func (u *unit) add(format string, args ...any) { fmt.Fprintf(u, format, args...) }

func (u *unit) copy(from, to syntax.Pos) {
	text := u.snippet.text
	for line := strings.Count(text[:from], "\n"); u.lines < line; u.lines++ {
		u.WriteByte('\n')
	}
	u.pieces = append(u.pieces, piece{syntax.Pos(u.Len()), from, to})
	u.WriteString(text[from:to])
	u.lines += strings.Count(text[from:to], "\n")
}

func (u *unit) copyNode(n syntax.Node) { u.copy(n.Head().Start, n.Head().End) }

func (u *unit) copyType(t syntax.Expr) {
	if array, ok := t.(*syntax.ArrayType); ok {
		u.copyType(array.Elem)
		u.add("[]")
	} else {
		u.copyNode(t)
	}
}

// original maps a position back to the snippet. Generated text counts as the end of the piece before it.
func (u *unit) original(pos syntax.Pos) (at syntax.Pos) {
	for i, p := range u.pieces {
		if i == 0 || p.at <= pos {
			at = min(p.from+max(pos-p.at, 0), p.to)
		}
	}
	return at
}

func (u *unit) open(rest string) { u.add("public class %s %s{ ", simpleName(u.class), rest) }

func (u *unit) openRun() {
	u.open("")
	u.add("static java.lang.Object %s() throws java.lang.Throwable { ", engine.RunMethod)
}

// statement wraps a snippet that has no value.
func (u *unit) statement() *unit {
	u.openRun()
	u.add("if (true) { ") // so that the return counts as reachable
	u.copyNode(u.snippet.node)
	u.add(" } return null; } }")
	return u
}

// value wraps an expression as the initializer of a local variable. Its type is the snippet's if typ is "".
func (u *unit) value(typ string, x syntax.Expr) *unit {
	u.openRun()
	name := u.snippet.name + ownSuffix
	if u.add("%s", typ); typ == "" {
		u.copyType(u.snippet.node.(*syntax.VarDecl).Type)
	}
	if u.add(" %s", name); x != nil {
		u.add(" = ")
		u.copyNode(x)
	}
	u.add("; return %s; } }", name)
	return u
}

// field wraps a variable's type, in order to resolve it.
func (u *unit) field() *unit {
	u.open("")
	u.add("static ")
	if decl, ok := u.snippet.node.(*syntax.VarDecl); ok && decl.Type != nil {
		u.copyType(decl.Type)
	} else {
		u.add("%s", u.snippet.sourceType)
	}
	u.add(" %s; }", u.snippet.name+ownSuffix)
	return u
}

// variableHolder writes a class file directly, because source code cannot spell every type that can be inferred.
func variableHolder(class, name string, t types.Type) ([]byte, error) {
	b := classfile.NewBuilder(class, classfile.ObjectName)
	var attributes []classfile.Attribute
	if signature := types.Signature(t); signature != "" {
		attributes = append(attributes, classfile.Attribute{Name: classfile.AttrSignature, Body: classfile.U2(b.Utf8(classfile.FromGoString(signature)))})
	}
	b.AddField(classfile.AccPublic|classfile.AccStatic, classfile.FromGoString(name), classfile.FromGoString(types.Descriptor(t)), attributes...)
	return b.Bytes()
}

// methodHeader copies all between a method's modifiers and its body, under another name.
func (u *unit) methodHeader(name string) {
	m, text := u.snippet.node.(*syntax.MethodDecl), u.snippet.text
	start, end := m.Result.Head().Start, m.End-1
	if m.TypeParams != nil {
		start = syntax.Pos(strings.LastIndexByte(text[:m.TypeParams[0].Start], '<'))
	}
	if m.Body != nil {
		end = m.Body.Start
	}
	u.copy(start, m.Pos)
	u.add("%s", name)
	u.copy(m.Pos+syntax.Pos(strings.IndexByte(text[m.Pos:], '(')), end)
}

// methodHolder wraps a method's header as a call of whichever body is linked to it. So a new body reaches every caller,
// even a lambda in a variable or a running thread, and none has to be compiled again.
func (u *unit) methodHolder() *unit {
	m := u.snippet.node.(*syntax.MethodDecl)
	u.open("")
	u.add("public static ")
	u.methodHeader(m.Name)
	u.add(`{ if (%s == null) throw new java.lang.IllegalStateException("method %s has no body that works"); `, linkField, m.Name)
	if result, ok := m.Result.(*syntax.Primitive); !ok || result.Kind != 'V' {
		u.add("return ")
	}
	u.add("%s.", linkField)
	if m.TypeParams != nil {
		u.add("<%s>", join(m.TypeParams, ", ", func(t *syntax.TypeParam) string { return t.Name }))
	}
	u.add("%s(%s); } ", m.Name+ownSuffix, join(m.Params, ", ", func(p *syntax.VarDecl) string { return p.Name }))
	u.add("static %s %s; public interface %[1]s { ", bodyInterface, linkField)
	u.methodHeader(m.Name + ownSuffix)
	u.add("; } }")
	return u
}

// methodBody wraps a method as the body for a holder, or else as a static method.
func (u *unit) methodBody(holder string) *unit {
	m := u.snippet.node.(*syntax.MethodDecl)
	u.open(when(holder != "", "implements "+simpleName(holder)+"."+bodyInterface+" "))
	for _, annotation := range m.Mods.Annotations {
		u.copyNode(annotation)
	}
	u.add(" public %s %s", cmp.Or(when(holder != "", "final"), "static"), when(m.Mods.Flags&syntax.Synchronized != 0, "synchronized "))
	if u.methodHeader(m.Name + ownSuffix); m.Body != nil {
		u.copyNode(m.Body)
	}
	u.add("; }")
	return u
}

// memberClass wraps a class as a public static member, whatever its modifiers say.
func (u *unit) memberClass() *unit {
	c := u.snippet.node.(*syntax.ClassDecl)
	u.open("")
	u.add("public static ")
	from := c.Start
	for _, token := range tokens(u.snippet.text[:c.NamePos]) {
		switch u.snippet.text[token.Pos:token.End] {
		case "public", "protected", "private", "static":
			u.copy(from, token.Pos)
			from = token.End
		}
	}
	u.copy(from, c.End)
	u.add(" }")
	return u
}

func join[T any](items []T, separator string, spell func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = spell(item)
	}
	return strings.Join(words, separator)
}

// when returns text if a condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// unwrap takes the generated names out of a message or a value.
func unwrap(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, simpleName(classPrefix))
		if !found {
			return strings.ReplaceAll(b.String()+text, ownSuffix, "")
		}
		b.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, packageName+"."), packageName+"/"))
		text = strings.TrimLeft(after, "0123456789")
		if isAnonymous := len(text) > 1 && '0' <= text[1] && text[1] <= '9'; !isAnonymous && strings.IndexAny(text, "$.") == 0 {
			text = text[1:]
		}
	}
}
