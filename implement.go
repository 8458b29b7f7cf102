package bromo

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Methods implements a Java interface with Go functions, as a lone function implements a functional interface. Pass it
// where the interface is wanted. A key is the name of a method, with its descriptor if overloads with as many
// parameters need different functions. Every abstract method needs one; default methods, toString, equals and hashCode
// may have one.
//
// A function has a parameter for each of the method's, and a result unless that is void. It may also take a
// context.Context first, which is that of the call from Go, and return an error last, which Java gets as a
// RuntimeException unless it is an [*Exception]. So does a panic. When that exception comes back to Go, its Cause is the
// error, or a [*PanicError].
//
// Java's threads may call a function at the same time. Calls that it makes back into the VM run on the thread that called
// it, and so hold the same locks.
type Methods map[string]any

// functionFit is fit for a function and an interface that may be functional (JLS 9.8). It loads no classes.
func (t *thread) functionFit(typ reflect.Type, c *vm.Class) fit {
	methods := functionalMethods(c)
	if len(methods) == 0 {
		return unfit
	}
	m := methods[0]
	result := t.VM.Known.Object
	if kind := m.Signature().Result; kind != classfile.Reference {
		result = t.VM.Primitive(kind)
	}
	called := &upcall{params: m.Signature().Params[1:], result: typeOfClass(result)}
	f := t.upcallFit(typ, called)
	if s, ok := shapeOf(typ); f == unfit && ok && s.returnsValue && s.params == len(called.params) && result == t.VM.Known.Object {
		return lenient // the result's own type may take what Object does not
	}
	return f
}

// abstractMethods returns those that a class which implements an interface must have.
func abstractMethods(c *vm.Class) []*vm.Method {
	known := &stateOf(c).abstract
	if methods := known.Load(); methods != nil {
		return *methods
	}
	methods := slices.DeleteFunc(overridableMethods(c), func(m *vm.Method) bool {
		inherited := c.VM.Known.Object.DeclaredMethod(m.Name, m.Descriptor)
		return !c.LookupMethod(m.Name, m.Descriptor).Access.Has(classfile.AccAbstract) || inherited != nil && inherited.Access.Has(classfile.AccPublic)
	})
	known.Store(&methods)
	return methods
}

func overridableMethods(c *vm.Class) (methods []*vm.Method) {
	seen := map[selector]bool{}
	for _, holder := range supertypes(c) {
		for m := range holder.Methods() {
			if key := (selector{m.Name, m.Descriptor}); m.Access.Has(classfile.AccPublic) && !m.IsFinal() && !seen[key] {
				seen[key], methods = true, append(methods, m)
			}
		}
	}
	return methods
}

// functionalMethods returns the erased forms of a functional interface's method, or none for any other class.
func functionalMethods(c *vm.Class) []*vm.Method {
	if !c.IsInterface() {
		return nil
	}
	methods := abstractMethods(c)
	if slices.ContainsFunc(methods, func(m *vm.Method) bool {
		return m.Name != methods[0].Name || !slices.Equal(m.Signature().Params, methods[0].Signature().Params)
	}) {
		return nil
	}
	return methods
}

// implementation is a stand-in for an interface. The peer of an instance has a goFunction for each of its upcalls.
type implementation struct {
	*standIn
	upcalls []*upcall
}

// implement makes an instance of an interface out of a function or Methods.
func (t *thread) implement(c *vm.Class, v reflect.Value) (_ heap.Ref, err error) {
	methods, functions, key := functionalMethods(c), []reflect.Value(nil), ""
	if v.Kind() != reflect.Func {
		if methods, functions, err = assign(c, v.Interface().(Methods)); err != nil {
			return 0, err
		}
		key = "(" + spellAll(methods) + ")"
	} else if functions = slices.Repeat([]reflect.Value{v}, len(methods)); len(methods) == 0 {
		return 0, cannotConvert("%s to %s, which is no functional interface", v.Type(), c)
	}
	class := stateOf(c).implementations.get(key)
	if class == nil {
		if class, err = t.defineImplementation(c, methods); err != nil {
			return 0, err
		}
		stateOf(c).implementations.put(key, class)
	}
	peer := make([]*goFunction, len(methods))
	for i := range peer {
		if peer[i], err = t.newGoFunction(functions[i], class.upcalls[i]); err != nil {
			return 0, err
		}
	}
	return t.newStandIn(class.standIn, peer)
}

// assign finds the function for each method that has one.
func assign(c *vm.Class, given Methods) (methods []*vm.Method, functions []reflect.Value, err error) {
	unused, missing := maps.Clone(given), []*vm.Method(nil)
	for _, m := range overridableMethods(c) {
		keys := []string{m.Name + m.Descriptor, m.Name + parametersOf(m), m.Name}
		i := slices.IndexFunc(keys, func(key string) bool {
			f, ok := given[classfile.ToGoString(key)]
			if typ := reflect.TypeOf(f); key == m.Name && typ != nil && typ.Kind() == reflect.Func {
				s, _ := shapeOf(typ)
				return s.params == len(m.Signature().Params)-1
			}
			return ok
		})
		if i >= 0 {
			key := classfile.ToGoString(keys[i])
			methods, functions = append(methods, m), append(functions, reflect.ValueOf(given[key]))
			delete(unused, key)
		} else if slices.Contains(abstractMethods(c), m) {
			missing = append(missing, m)
		}
	}
	if len(unused) != 0 {
		return nil, nil, cannotConvert("Methods to %s, which has no %s with such parameters", c, strings.Join(slices.Sorted(maps.Keys(unused)), " or "))
	} else if len(missing) != 0 {
		return nil, nil, cannotConvert("Methods to %s, which also needs %s", c, spellAll(missing))
	}
	return methods, functions, nil
}

func (t *thread) defineImplementation(c *vm.Class, methods []*vm.Method) (_ *implementation, err error) {
	class, bodies := new(implementation), make([]standInMethod, len(methods))
	for i, m := range methods {
		called, err := t.newUpcall(m, 1)
		if err != nil {
			return nil, err
		}
		class.upcalls = append(class.upcalls, called)
		bodies[i] = standInMethod{m.Name, m.Descriptor, func(t *thread, peer any, a vm.Args) (vm.Value, error) {
			return t.callGo(peer.([]*goFunction)[i], called, a)
		}}
	}
	class.standIn, err = t.defineStandIn(c, bodies)
	return class, err
}
