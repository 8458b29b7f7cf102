package bromo

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// argumentType is what the choice among overloads knows of an argument. All of it is zero for null.
type argumentType struct {
	goType reflect.Type
	// kind is that of a number or a bool, and class that of an Object.
	kind  classfile.Kind
	class *vm.Class
}

func (a argumentType) String() string {
	switch {
	case a.class != nil:
		return nameOf(a.class)
	case a.goType != nil:
		return a.goType.String()
	case a.kind != classfile.Void:
		return a.kind.Name()
	}
	return "nil"
}

func staticType(goType reflect.Type) argumentType {
	return argumentType{goType: goType, kind: primitiveKind(goType.Kind())}
}

func (t *thread) typeOfArgument(arg Argument) (argumentType, error) {
	switch value := arg.value.(type) {
	case nil:
		return argumentType{kind: arg.kind}, nil
	case Target:
		object, _ := partsOf(value)
		obj, err := t.refOf(object)
		if obj == 0 {
			return argumentType{}, err
		}
		return argumentType{class: t.ClassOf(obj)}, nil
	}
	typ := staticType(reflect.TypeOf(arg.value))
	if typ.kind != classfile.Void { // which may depend on the value
		if number, err := primitiveOf(reflect.ValueOf(arg.value)); err == nil {
			typ.kind = number.kind
		}
	}
	return typ, nil
}

// fit says how readily one type converts to another. The first two are the invocation contexts of JLS 5.3.
type fit uint8

const (
	strict fit = iota
	loose
	// lenient conversions are those that Java would want a cast for. They fail if the value does not fit.
	lenient
	unfit
)

func fitIf(condition bool, f fit) fit {
	if condition {
		return f
	}
	return unfit
}

func primitiveFit(from, to classfile.Kind) fit {
	if from.WidensTo(to) {
		return strict
	}
	return fitIf(isIntegral(from) && isIntegral(to) || from == classfile.Double && to == classfile.Float, lenient)
}

func (t *thread) fit(arg argumentType, to *javaType) fit {
	isPrimitive := to.kind != classfile.Reference
	switch {
	case arg == argumentType{}:
		return fitIf(!isPrimitive, strict)
	case to.class == nil:
		return unfit
	case arg.class != nil && isPrimitive:
		return max(loose, primitiveFit(unboxedKind(arg.class), to.kind))
	case arg.class != nil:
		return fitIf(arg.class.IsSubtypeOf(to.class), strict)
	case arg.goType != nil && isStream(arg.goType, to):
		return strict
	case arg.kind == classfile.Void:
		return t.compositeFit(arg.goType, to)
	case isPrimitive:
		return primitiveFit(arg.kind, to.kind)
	case t.boxIsSubtypeOf(arg.kind, to.class):
		return loose
	}
	return max(lenient, primitiveFit(arg.kind, unboxedKind(to.class)))
}

func isStream(goType reflect.Type, to *javaType) bool {
	return to.is(inputStream) && goType.Implements(reflect.TypeFor[io.Reader]()) ||
		to.is(outputStream) && goType.Implements(reflect.TypeFor[io.Writer]())
}

// compositeFit is fit for a Go type that is no number or bool.
func (t *thread) compositeFit(goType reflect.Type, to *javaType) fit {
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[*Class]():
		return t.fit(argumentType{class: t.VM.Known.Class}, to)
	case kind == reflect.Interface && goType.NumMethod() == 0 || goType.Implements(reflect.TypeFor[Target]()): // only the value can tell
		if to.kind != classfile.Reference {
			return lenient
		} else if to.class != t.VM.Known.Object {
			return loose
		}
		return strict
	case kind == reflect.String:
		return t.fit(argumentType{class: t.VM.Known.String}, to)
	case kind == reflect.Pointer && goType.Elem().Kind() != reflect.Pointer:
		return t.fit(staticType(goType.Elem()), to)
	case to.kind != classfile.Reference:
		return unfit
	case goType == reflect.TypeFor[Methods]():
		return fitIf(to.class.IsInterface(), strict)
	case kind == reflect.Func:
		return t.functionFit(goType, to.class)
	case kind == reflect.Slice || kind == reflect.Array:
		return t.sliceFit(goType.Elem(), to)
	case kind == reflect.Map && t.containerFor(to.class, mapClasses) != nil:
		if len(to.arguments) != 2 {
			return strict
		}
		return elementsFit(max(t.fit(staticType(goType.Key()), &to.arguments[0]), t.fit(staticType(goType.Elem()), &to.arguments[1])), strict)
	}
	return unfit
}

func (t *thread) sliceFit(element reflect.Type, to *javaType) fit {
	from := staticType(element)
	if to.class.Element != nil {
		component := typeOfClass(to.class.Element)
		f := t.fit(from, &component)
		if component.kind != classfile.Reference && component.kind != from.kind {
			return max(f, loose)
		}
		return f
	}
	if t.containerFor(to.class, collectionClasses) == nil {
		return unfit
	} else if len(to.arguments) != 1 {
		return loose
	}
	return elementsFit(t.fit(from, &to.arguments[0]), loose)
}

// elementsFit leaves it to the erased types to rank the overloads that a container's elements allow.
func elementsFit(elements, container fit) fit { return fitIf(elements != unfit, container) }

// choice is the overload for some types of argument.
type choice struct {
	*operation
	// spread says that the last arguments go in an array.
	spread bool

	onInstance bool
	types      []argumentType
}

// maxChoices bounds how many are remembered for one name.
const maxChoices = 64

// choose returns the most specific method that is applicable (JLS 15.12.2).
func (t *thread) choose(class *vm.Class, name string, onInstance bool, types []argumentType) (*choice, error) {
	cache := &stateOf(class).choices
	known := cache.get(name)
	for _, c := range known {
		if c.onInstance == onInstance && slices.Equal(c.types, types) {
			return c, nil
		}
	}
	c := &choice{onInstance: onInstance, types: slices.Clone(types)}
	if err := t.decide(c, class, name); err != nil {
		return nil, err
	}
	if len(known) == maxChoices {
		known = known[1:]
	}
	cache.put(name, append(slices.Clip(known), c))
	return c, nil
}

func (t *thread) decide(c *choice, class *vm.Class, name string) error {
	methods := methodsNamed(class, name)
	if len(methods) == 0 || c.onInstance && methods[0].IsConstructor() {
		return noMethod(class, name)
	}
	var public, all []*operation
	for _, m := range methods {
		if !c.onInstance && !m.IsStatic() && !m.IsConstructor() {
			continue
		}
		op, err := t.operationOf(m)
		if all = append(all, op); err != nil {
			return err
		} else if m.Access.Has(classfile.AccPublic) {
			public = append(public, op)
		}
	}
	if len(all) == 0 {
		return noMember("%s.%s is not static", class, name)
	}
	phases := [...]struct {
		worst  fit
		spread bool
	}{{strict, false}, {loose, false}, {loose, true}, {lenient, false}, {lenient, true}}
	for _, candidates := range [...][]*operation{public, all} {
		for _, phase := range phases {
			c.spread = phase.spread
			applicable := slices.DeleteFunc(slices.Clone(candidates), func(op *operation) bool { return t.worstFit(c, op) > phase.worst })
			if len(applicable) != 0 {
				return c.takeMostSpecific(applicable)
			}
		}
	}
	return noMember("%s has no %s for %s, only %s", class, name, c.spellTypes(), spellAll(methods))
}

func (c *choice) spellTypes() string {
	names := make([]string, len(c.types))
	for i, typ := range c.types {
		names[i] = typ.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (op *operation) declared() []javaType {
	if op.hasReceiver {
		return op.params[1:]
	}
	return op.params
}

// param returns the type of parameter i, or with spread that of the i'th variable arity parameter (JLS 15.12.2.4).
func (op *operation) param(i int, spread bool) javaType {
	params := op.declared()
	if last := len(params) - 1; spread && i >= last {
		return typeOfClass(params[last].class.Element)
	}
	return params[i]
}

func (t *thread) worstFit(c *choice, op *operation) (worst fit) {
	params := op.declared()
	if last := len(params) - 1; c.spread {
		if !op.method.Access.Has(classfile.AccVarargs) || last < 0 || len(c.types) < last || params[last].class == nil || params[last].class.Element == nil {
			return unfit
		}
	} else if len(c.types) != len(params) {
		return unfit
	}
	for i, typ := range c.types {
		param := op.param(i, c.spread)
		worst = max(worst, t.fit(typ, &param))
	}
	return worst
}

// takeMostSpecific is JLS 15.12.2.5.
func (c *choice) takeMostSpecific(applicable []*operation) error {
	var best, rivals []*vm.Method
	for _, op := range applicable {
		if rivals = append(rivals, op.method); !slices.ContainsFunc(applicable, func(other *operation) bool { return !c.isAsSpecific(op, other) }) {
			best, c.operation = append(best, op.method), op
		}
	}
	if len(best) != 1 {
		return noMember("for %s, no method of %s is the most specific among %s; name one with its descriptor", c.spellTypes(), rivals[0].Class, spellAll(rivals))
	}
	return nil
}

func (c *choice) isAsSpecific(op, other *operation) bool {
	for i := range max(len(c.types), len(other.declared())) {
		mine, theirs := op.param(i, c.spread), other.param(i, c.spread)
		switch {
		case mine.kind != classfile.Reference || theirs.kind != classfile.Reference:
			// Only a lenient conversion can reach both a primitive and a box, and prefers the first.
			if !mine.kind.WidensTo(theirs.kind) && (theirs.kind != classfile.Reference || !c.needsCast(i, mine.kind)) {
				return false
			}
		case mine.class == nil || theirs.class == nil:
			if theirs.class != nil || mine.class == nil && mine.missing != theirs.missing {
				return false
			}
		case !mine.class.IsSubtypeOf(theirs.class):
			return false
		}
	}
	return true
}

func (c *choice) needsCast(i int, to classfile.Kind) bool {
	return i < len(c.types) && primitiveFit(c.types[i].kind, to) == lenient
}
