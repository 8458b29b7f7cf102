package lang

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// enclosingMethod returns the class, the name and the descriptor of where a local class was declared.
func enclosingMethod(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	method := c.Nesting().Enclosing
	if method == nil {
		return 0, nil
	}
	holder, err := c.ResolveClass(t, method.Class)
	if err != nil {
		return 0, err
	}
	texts := [...]string{1: method.Name, 2: method.Descriptor}
	return t.NewRefArray(t.VM.Known.Object, len(texts), func(i int) (heap.Ref, error) {
		if i == 0 {
			return holder.Mirror, nil
		}
		return glue.OptionalText(t, texts[i])
	})
}

func simpleBinaryName(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	if entry := c.Nesting().Entry; entry != nil {
		return glue.OptionalText(t, entry.Name)
	}
	return 0, nil
}

func declaringClass(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	entry := c.Nesting().Entry
	if entry == nil || entry.Outer == 0 {
		return 0, nil
	}
	outer, err := c.ResolveClass(t, entry.Outer)
	if err != nil {
		return 0, err
	}
	if !slices.ContainsFunc(outer.Nesting().Members, func(i uint16) bool { return outer.File.Pool.ClassName(i) == c.Name }) {
		return 0, vm.Errorf(vm.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, c)
	}
	return outer.Mirror, nil
}

func declaredClasses(t *vm.Thread, a vm.Args) (vm.Value, error) {
	c := a.Class(0)
	return vm.Returning(glue.NewArray(t, "java/lang/Class", c.Nesting().Members, func(index uint16) (heap.Ref, error) {
		mirror, err := glue.Mirror(c.ResolveClass(t, index))
		return mirror.Ref(), err
	}))
}

// resolvable returns the classes of those entries that can be resolved. Only the VM's own troubles are errors.
func resolvable(t *vm.Thread, c *vm.Class, entries []uint16) (classes []*vm.Class, err error) {
	for _, index := range entries {
		switch class, err := c.ResolveClass(t, index); {
		case err == nil:
			if class.File != nil {
				classes = append(classes, class)
			}
		case t.Is(err, vm.VirtualMachineError):
			return nil, err
		default:
			t.Pending = 0
		}
	}
	return classes, nil
}

func permittedSubclasses(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	entries := c.File.PermittedSubclasses()
	if entries == nil || c.Access.Has(classfile.AccFinal) {
		return 0, nil
	}
	classes, err := resolvable(t, c, entries)
	if err != nil {
		return 0, err
	}
	return t.NewMirrorArray(classes)
}

// nestMembers returns the host, and then those of its members that agree that they are.
func nestMembers(t *vm.Thread, a vm.Args) (vm.Value, error) {
	host, err := a.Class(0).NestHost(t)
	if err != nil {
		return 0, err
	}
	var listed []*vm.Class
	if host.File != nil && !host.IsHidden() {
		if listed, err = resolvable(t, host, host.File.NestMembers()); err != nil {
			return 0, err
		}
	}
	nest := []*vm.Class{host}
	for _, member := range listed {
		claimed, err := member.NestHost(t)
		if err != nil {
			return 0, err
		}
		if claimed == host {
			nest = append(nest, member)
		}
	}
	return vm.Returning(t.NewMirrorArray(nest))
}
