package bromo

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

const constructorName = "<init>"

// cache is a small map that is read without a lock.
type cache[V any] struct {
	writing sync.Mutex
	entries atomic.Pointer[map[string]V]
}

func (c *cache[V]) get(key string) (value V) {
	if entries := c.entries.Load(); entries != nil {
		value = (*entries)[key]
	}
	return value
}

func (c *cache[V]) put(key string, value V) {
	c.writing.Lock()
	defer c.writing.Unlock()
	entries := map[string]V{}
	if old := c.entries.Load(); old != nil {
		entries = maps.Clone(*old)
	}
	entries[strings.Clone(key)] = value
	c.entries.Store(&entries)
}

// classState is what has been looked up in a class. It goes when that is unloaded.
type classState struct {
	name, file string
	choices    cache[[]*choice]
	accessors  [setting + 1]cache[*operation]
	// implementations are the stand-ins for an interface, by their methods.
	implementations cache[*implementation]
	abstract        atomic.Pointer[[]*vm.Method]
	// standIn is nil unless the class is one.
	standIn atomic.Pointer[standIn]
}

func stateOf(c *vm.Class) *classState {
	if state, ok := c.EmbedderState.Load().(*classState); ok {
		return state
	}
	state := &classState{name: goString(c.BinaryName())}
	if c.File != nil {
		state.file = goString(c.File.SourceFile())
	}
	c.EmbedderState.CompareAndSwap(nil, state)
	return c.EmbedderState.Load().(*classState)
}

func nameOf(c *vm.Class) string { return stateOf(c).name }

// isVisible says what Go may use. Outside the JDK it is treated as part of every package.
func isVisible(holder *vm.Class, access classfile.AccessFlags) bool {
	return access.Has(classfile.AccPublic) || !access.Has(classfile.AccPrivate) && holder.Flags&vm.Privileged == 0
}

// supertypes lists a class and its superclasses, and then all their interfaces.
func supertypes(c *vm.Class) (all []*vm.Class) {
	for ; c != nil; c = c.Super {
		all = append(all, c)
	}
	for i := 0; i < len(all); i++ {
		for _, direct := range all[i].Interfaces {
			if !slices.Contains(all, direct) {
				all = append(all, direct)
			}
		}
	}
	return all
}

// selector is the name of a method, and as much of its descriptor as the caller has given.
type selector struct{ name, descriptor string }

func parseSelector(text string) selector {
	text = classfile.FromGoString(text)
	if at := strings.IndexByte(text, '('); at >= 0 {
		return selector{text[:at], text[at:]}
	}
	return selector{name: text}
}

func (s selector) matches(m *vm.Method) bool {
	return m.Name == s.name && (s.descriptor == "" || s.descriptor == m.Descriptor || s.descriptor == parametersOf(m))
}

func parametersOf(m *vm.Method) string { return m.Descriptor[:strings.IndexByte(m.Descriptor, ')')+1] }

// methodsNamed returns the visible members of a class that match, less those which others override or hide (JLS 8.4.8).
func methodsNamed(c *vm.Class, name string) (found []*vm.Method) {
	s := parseSelector(name)
	for _, holder := range supertypes(c) {
		for m := range holder.Methods() {
			switch {
			case !s.matches(m) || !isVisible(holder, m.Access) || m.Name == classfile.ClassInitializerName:
			case m.Access.Has(classfile.AccSynthetic) && m.Descriptor != s.descriptor:
			case holder != c && (m.IsConstructor() || m.IsStatic() && holder.IsInterface()):
			case holder != c && c.IsInterface() && !m.Access.Has(classfile.AccPublic):
			case !slices.ContainsFunc(found, func(nearer *vm.Method) bool { return parametersOf(nearer) == parametersOf(m) }):
				found = append(found, m)
			}
		}
	}
	return found
}

func spellAll(methods []*vm.Method) string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = classfile.ToGoString(m.Name + m.Descriptor)
	}
	return strings.Join(names, ", ")
}

func noMethod(c *vm.Class, name string) error {
	bare, _, _ := strings.Cut(name, "(")
	if others := methodsNamed(c, bare); len(others) != 0 {
		return noMember("%s has no %s, only %s", c, name, spellAll(others))
	} else if bare == constructorName {
		return noMember("%s has no constructor that can be called", c)
	}
	return noMember("%s has no method %s that can be called", c, name)
}

func (t *thread) onlyMethod(c *vm.Class, name string) (*operation, error) {
	switch found := methodsNamed(c, name); len(found) {
	case 0:
		return nil, noMethod(c, name)
	case 1:
		return t.operationOf(found[0])
	default:
		return nil, noMember("%s.%s could be any of %s", c, name, spellAll(found))
	}
}

func (t *thread) operationOf(m *vm.Method) (op *operation, err error) {
	op = &operation{holder: m.Class, method: m, result: m.Signature().Result, label: strings.Clone(m.String())}
	if m.IsConstructor() {
		op.action, op.result = constructing, classfile.Reference
		op.label = "new " + nameOf(m.Class) + "(" + goString(classfile.SourceParameters(m.Descriptor)) + ")"
	} else if !m.IsStatic() {
		op.hasReceiver, op.params = true, []javaType{{kind: classfile.Reference, class: m.Class}}
	}
	params, _, err := t.typesOf(m)
	op.params = append(op.params, params...)
	return op, err
}

// accessor finds a field as JLS 8.3 does, where the nearest of a name hides the others.
func (t *thread) accessor(c *vm.Class, name string, how action) (*operation, error) {
	known := &stateOf(c).accessors[how]
	if op := known.get(name); op != nil {
		return op, nil
	}
	f := findField(c, classfile.FromGoString(name))
	if f == nil || !isVisible(f.Class, f.Access) {
		return nil, noMember("%s has no field %s that can be used", c, name)
	}
	op := &operation{action: how, holder: f.Class, field: f, result: f.Kind, label: nameOf(f.Class) + "." + name}
	if !f.IsStatic() {
		op.hasReceiver, op.params = true, []javaType{{kind: classfile.Reference, class: f.Class}}
	}
	if how == setting {
		if f.Access.Has(classfile.AccFinal) {
			return nil, noMember("%s is final", op)
		}
		generic, _ := parseType(f.Class.File.Signature(f.Attributes))
		typ, err := t.loadType(f.Class, f.Descriptor, generic)
		if err != nil {
			return nil, err
		}
		op.params, op.result = append(op.params, typ), classfile.Void
	}
	known.put(name, op)
	return op, nil
}

func findField(c *vm.Class, name string) *vm.Field {
	if c == nil {
		return nil
	}
	if f := c.DeclaredField(name); f != nil {
		return f
	}
	for _, super := range c.Interfaces {
		if f := findField(super, name); f != nil {
			return f
		}
	}
	return findField(c.Super, name)
}
