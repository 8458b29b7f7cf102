package bind

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/classfile"
)

const (
	keywords = "break case chan const continue default defer else fallthrough for func go goto if import interface map package " +
		"range return select struct switch type var"
	// usedInBodies are the names that a parameter must not hide.
	usedInBodies = "any bool bromo byte context ctx error float32 float64 int16 int32 int64 int8 o string uint16 vm"
	// reservedMethods are the embedded field, and the methods to which go vet allows only the standard library's signature.
	reservedMethods = "Object GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune UnmarshalJSON UnmarshalXML UnreadByte " +
		"UnreadRune WriteByte"
)

// A scope has the names that are taken.
type scope map[string]bool

func newScope(taken string) scope {
	s := scope{}
	for name := range strings.FieldsSeq(taken) {
		s[name] = true
	}
	return s
}

// claim takes the first of some names that is free, or else the first with an underscore, and then a number too.
func (s scope) claim(names ...string) string {
	for i := 0; ; i++ {
		name := names[0] + "_"
		if i < len(names) {
			name = names[i]
		} else if i > len(names) {
			name += strconv.Itoa(i - len(names) + 1)
		}
		if !s[name] {
			s[name] = true
			return name
		}
	}
}

func isWordBreak(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func isPackageName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return name != "" && name != "_" && !unicode.IsDigit(first) && !newScope(keywords)[name] &&
		!strings.ContainsFunc(name, func(r rune) bool { return r != '_' && isWordBreak(r) })
}

func mapFirst(word string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(change(first)) + word[size:]
}

// camel joins the runs of letters and digits in a name, each with a capital.
func camel(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(classfile.ToGoString(name), isWordBreak) {
		last, _ := utf8.DecodeLastRuneInString(joined)
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsDigit(last) && unicode.IsDigit(first) {
			joined += "_"
		}
		joined += mapFirst(word, unicode.ToUpper)
	}
	return joined
}

// exported is camel, after an X if that starts with no capital.
func exported(name string) string {
	name = camel(name)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsUpper(first) {
		return "X" + name
	}
	return name
}

// nameAll gives out names in order of merit, so that the plainest go to the plainest things.
func (g *generator) nameAll() error {
	global := scope{}
	if err := g.nameTypes(global); err != nil {
		return err
	}
	for _, c := range g.classes {
		c.cast, c.anyKind = global.claim("As"+c.name), global.claim("Any"+c.name)
		if isInterface(c.file) && c.file.PermittedSubclasses() == nil {
			c.funcs, c.implement = global.claim(c.name+"Funcs"), global.claim("New"+c.name)
		}
	}
	for _, c := range g.classes {
		methods := newScope(reservedMethods)
		for _, super := range c.upcasts {
			methods[super.cast] = true
		}
		c.nameMembers(global, methods)
	}
	return nil
}

// nameTypes tells namesakes apart by their packages.
func (g *generator) nameTypes(global scope) error {
	namesakes := map[string]int{}
	for _, c := range g.classes {
		if c.name == "" {
			namesakes[exported(path.Base(c.file.Name()))]++
		} else if global.claim(c.name) != c.name {
			return fmt.Errorf("two classes are to be named %s", c.name)
		}
	}
	for _, c := range g.classes {
		if c.name != "" {
			continue
		}
		var names []string
		for parts := strings.Split(c.file.Name(), "/"); len(names) < len(parts); {
			names = append(names, exported(strings.Join(parts[len(parts)-1-len(names):], "/")))
		}
		if namesakes[names[0]] > 1 && len(names) > 1 {
			names = names[1:]
		}
		c.name = global.claim(names...)
	}
	return nil
}

func (c *class) nameMembers(global, methods scope) {
	place := func(m *member) (in scope, name string) {
		name = m.Name
		if m.isField() && name == strings.ToUpper(name) {
			name = strings.ToLower(name) // MAX_VALUE
		}
		switch {
		case m.isConstructor():
			return global, "New" + c.name
		case m.isStatic():
			return global, c.name + camel(name)
		}
		return methods, exported(name)
	}
	overloads := map[string][]*member{}
	for _, m := range c.members {
		if _, name := place(m); !m.isField() {
			overloads[m.Name+"/"+name] = append(overloads[m.Name+"/"+name], m)
		}
	}
	for _, suffixed := range []bool{false, true} {
		for _, m := range c.members {
			in, name := place(m)
			if m.isField() {
				continue
			} else if suffix := overloadSuffix(m, overloads[m.Name+"/"+name]); suffix == "" && !suffixed {
				m.name = in.claim(name)
			} else if suffix != "" && suffixed {
				m.name = in.claim(name+suffix, name+"With"+suffix)
			}
		}
	}
	for _, m := range c.members {
		if in, name := place(m); m.isField() {
			if m.name = in.claim(name, name+"Field"); !m.Access.Has(classfile.AccFinal) {
				m.setter = in.claim("Set"+m.name, "Set"+m.name+"Field")
			}
		}
	}
}

// overloadSuffix is "" for the overload that has fewer parameters than any other, and otherwise spells their types. If all have
// as many, those of one type spell it once: MaxInt. The overloads are in order of length.
func overloadSuffix(m *member, overloads []*member) (suffix string) {
	params, fewest := m.params, len(overloads[0].params)
	if len(overloads) == 1 || m == overloads[0] && len(overloads[1].params) > fewest {
		return ""
	}
	if once := slices.Compact(slices.Clone(params)); len(once) == 1 && len(overloads[len(overloads)-1].params) == fewest {
		params = once
	}
	for _, descriptor := range params {
		suffix += typeWord(descriptor)
	}
	return suffix
}

// typeWord spells a type for use in a name: CharArray.
func typeWord(descriptor string) string {
	name := classfile.SourceName(descriptor)
	return camel(strings.ReplaceAll(name[strings.LastIndexByte(name, '.')+1:], "[]", " array"))
}

// nameParameters uses the names of the class file, and otherwise those of the types.
func nameParameters(m *member) []string {
	taken, names := newScope(keywords+" "+usedInBodies), m.parameterNames()
	for i, name := range names {
		if name = camel(name); name == "" && classfile.KindOf(m.params[i]) == classfile.Reference && m.params[i] != stringType {
			name = typeWord(m.params[i])
		}
		if name == strings.ToUpper(name) {
			name = strings.ToLower(name)
		}
		numbered := "arg" + strconv.Itoa(i+1)
		if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) || unicode.IsUpper(unicode.ToLower(first)) {
			name = numbered
		}
		name = mapFirst(name, unicode.ToLower)
		names[i] = taken.claim(name, name+strconv.Itoa(i+1))
	}
	return names
}
