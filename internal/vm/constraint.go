package vm

import (
	"iter"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// loaderConstraints holds, by class name, the sets of loaders that must agree on what
// the name means (JVMS 5.3.4). VM.tablesLock guards it.
type loaderConstraints map[string][]*agreement

type agreement struct {
	loaders []*Loader
	class   *Class // nil until one of them has loaded it
}

func (lc loaderConstraints) find(l *Loader, name string) *agreement {
	for _, a := range lc[name] {
		if slices.Contains(a.loaders, l) {
			return a
		}
	}
	return nil
}

// admit checks that l may come to know c.
func (lc loaderConstraints) admit(l *Loader, c *Class) error {
	a := lc.find(l, c.Name)
	switch {
	case a == nil:
	case a.class == nil:
		a.class = c
	case a.class != c:
		return Errorf(LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
			c.VM.LoaderName(l), c.Noun(), c, a.class.Noun(), c.VM.LoaderName(a.class.Loader), a.class.Whereabouts())
	}
	return nil
}

// constrain makes two loaders agree on a name from now on, unless they already disagree.
func (vm *VM) constrain(name string, first, second *Loader) bool {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	var sides [2]*agreement
	for i, l := range [...]*Loader{first, second} {
		if sides[i] = vm.constraints.find(l, name); sides[i] == nil {
			sides[i] = &agreement{[]*Loader{l}, vm.Class(vm.findLocked(l, name))}
		}
	}
	a, b := sides[0], sides[1]
	if a == b || a.class != nil && b.class != nil {
		return a.class == b.class
	}
	if a.class == nil {
		a, b = b, a
	}
	if vm.constraints == nil {
		vm.constraints = loaderConstraints{}
	}
	others := slices.DeleteFunc(vm.constraints[name], func(old *agreement) bool { return old == a || old == b })
	vm.constraints[strings.Clone(name)] = append(others, &agreement{slices.Concat(a.loaders, b.loaders), a.class})
	return true
}

// checkLoaders makes the loaders of two classes agree on each class in the descriptor of a
// member that they share. action says what was being done, for the error.
func checkLoaders(a, b *Class, descriptor string, action func() string) error {
	if a.Loader == b.Loader {
		return nil
	}
	for name := range constrainedNames(descriptor) {
		if !a.VM.constrain(name, a.Loader, b.Loader) {
			return Errorf(LinkageError, "loader constraint violation: when %s the class loader %s of %s, and the class loader %s of %s, have different Class objects for the type %s used in the signature (%s)",
				action(), a.VM.LoaderName(a.Loader), a, a.VM.LoaderName(b.Loader), b, classfile.BinaryName(name), whereaboutsOfBoth(a, b))
		}
	}
	return nil
}

// constrainedNames yields the classes in a descriptor, but for those on which loaders never disagree.
func constrainedNames(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := descriptor; ; {
			_, tail, found := strings.Cut(rest, "L")
			if !found {
				return
			}
			var name string
			if name, rest, _ = strings.Cut(tail, ";"); !isReserved(name) && !yield(name) {
				return
			}
		}
	}
}

func needsConstraints(descriptor string) bool {
	for range constrainedNames(descriptor) {
		return true
	}
	return false
}

func checkOverrideLoaders(selected, overridden *Method) error {
	return checkLoaders(selected.Class, overridden.Class, selected.Descriptor, func() string {
		return "selecting overriding method '" + selected.String() + "'"
	})
}
