package vm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// CheckClassAccess throws IllegalAccessError unless c may refer to target (JVMS 5.4.4). On a
// nil thread it fails with ErrUnresolved where it would have to ask Java.
func (c *Class) CheckClassAccess(t *Thread, target *Class) error {
	target = target.Innermost()
	if target.IsPrimitive() || c.SamePackage(target) || c.IsAdapter() {
		return nil
	}
	if !target.Access.Has(classfile.AccPublic) {
		return Errorf(IllegalAccessError, "failed to access class %s from class %s (%s)", target, c, whereaboutsOfBoth(target, c))
	}
	vm, from, to := c.VM, c.runtimePackage(), target.runtimePackage()
	readsForSure := from.module == 0 || to.module == vm.root.javaBase
	if from.module == to.module || readsForSure && to.exportedToAll || !vm.root.modulesReady {
		return nil
	}
	if t == nil || vm.moduleObjectOf(c) == 0 || vm.moduleObjectOf(target) == 0 {
		return ErrUnresolved
	}
	return t.checkModuleAccess(c, target)
}

func (t *Thread) checkModuleAccess(c, target *Class) error {
	vm := t.VM
	module := func(c *Class) Value { return Object(vm.moduleObjectOf(c)) }
	refusal := "read"
	allowed, err := t.CallVirtual("canRead", "(Ljava/lang/Module;)Z", module(c), module(target))
	if err == nil && allowed.Bool() && target.Module() != nil && !target.runtimePackage().exportedToAll {
		pkg := classfile.BinaryName(PackageName(target.Name))
		name, nameErr := t.NewModifiedString(pkg)
		if nameErr != nil {
			return nameErr
		}
		refusal = "export " + pkg + " to"
		allowed, err = t.CallVirtual("isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z", module(target), Object(name), module(c))
	}
	if err != nil || allowed.Bool() {
		return err
	}
	from, to := t.describeModule(c), t.describeModule(target)
	subject, object := to, from
	if refusal == "read" {
		subject, object = from, to
	}
	return Errorf(IllegalAccessError, "class %s (in %s) cannot access class %s (in %s) because %s does not %s %s",
		c, from, target, to, subject, refusal, object)
}

func (t *Thread) describeModule(c *Class) string {
	if m := c.Module(); m != nil {
		return "module " + t.VM.ModuleName(m)
	}
	hash, _ := t.IdentityHash(t.VM.moduleObjectOf(c)) // a hash that cannot be had shows as zero
	return fmt.Sprintf("unnamed module @0x%08x", hash)
}

// canAccessMember reports whether c may use a member of holder that it names through the
// class named (JVMS 5.4.4). The thread may be nil, as for CheckClassAccess.
func (c *Class) canAccessMember(t *Thread, named, holder *Class, access classfile.AccessFlags) (bool, error) {
	switch {
	case access.Has(classfile.AccPublic) || c == holder || c.IsAdapter():
		return true, nil
	case access.Has(classfile.AccPrivate):
		host, err := c.NestHost(t)
		if err != nil {
			return false, err
		}
		other, err := holder.NestHost(t)
		return host == other, err
	case c.SamePackage(holder):
		return true, nil
	case access.Has(classfile.AccProtected) && c.IsSubclassOf(holder):
		return access.Has(classfile.AccStatic) || c.IsSubclassOf(named) || named.IsSubclassOf(c), nil
	}
	return false, nil
}

func accessWords(access classfile.AccessFlags) (words string) {
	if access.Has(classfile.AccAbstract) {
		words = "abstract "
	}
	switch {
	case access.Has(classfile.AccProtected):
		words += "protected "
	case access.Has(classfile.AccPrivate):
		words += "private "
	}
	return words
}

// NestHost returns the host of the class's nest. A class whose claim to a host does not
// hold is its own (JVMS 5.4.4). The thread may be nil, as for CheckClassAccess.
func (c *Class) NestHost(t *Thread) (*Class, error) {
	if id := c.nestHost.Load(); id != 0 {
		return c.VM.Class(ClassID(id)), nil
	}
	host := c
	if c.File != nil && !c.IsHidden() && c.File.NestHost() != 0 {
		claimed, err := c.ResolveClass(t, c.File.NestHost())
		switch {
		case err == nil:
			if claimed.SamePackage(c) && claimed.File != nil && claimed.lists(claimed.File.NestMembers(), c) {
				host = claimed
			}
		case t == nil || errors.Is(err, ErrUnresolved) || t.Is(err, VirtualMachineError):
			return nil, err
		default:
			t.Pending = 0
		}
	}
	c.nestHost.Store(uint32(host.ID))
	return host, nil
}

// lists reports whether some of c's Class entries name other.
func (c *Class) lists(entries []uint16, other *Class) bool {
	return slices.ContainsFunc(entries, func(i uint16) bool { return c.File.Pool.ClassName(i) == other.Name })
}

// checkSupertypes applies the rules of JVMS 5.3.5 that need the new class's package and methods.
func (t *Thread) checkSupertypes(c *Class) error {
	if c.Super == nil || c.Flags&InImage != 0 {
		return nil
	}
	for _, super := range append([]*Class{c.Super}, c.Interfaces...) {
		if err := c.checkPermitted(super); err != nil {
			return err
		}
		if !super.Access.Has(classfile.AccPublic) && !c.SamePackage(super) {
			relation := strings.NewReplacer("class", "superclass", "interface", "superinterface").Replace(super.Noun())
			return Errorf(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, relation, super, whereaboutsOfBoth(c, super))
		}
		if err := c.CheckClassAccess(t, super); err != nil {
			return err
		}
	}
	for slot, id := range c.Super.VTable() {
		if c.VTable()[slot] == id || c.IsSaved() {
			continue
		}
		if old := c.VM.Method(id); old.Access.Has(classfile.AccFinal) {
			return Errorf(IncompatibleClassChangeError, "class %s overrides final method %s.%s%s", c, old.Class, old.Name, old.Descriptor)
		}
	}
	return nil
}

func (c *Class) checkPermitted(super *Class) error {
	permitted := super.File.PermittedSubclasses()
	if permitted == nil || super.lists(permitted, c) && c.Loader == super.Loader && c.Module() == super.Module() &&
		(c.Access.Has(classfile.AccPublic) || c.SamePackage(super)) {
		return nil
	}
	relation := "inherit from sealed class"
	if super.IsInterface() {
		relation = "implement sealed interface"
		if c.IsInterface() {
			relation = "extend sealed interface"
		}
	}
	return Errorf(IncompatibleClassChangeError, "class %s cannot %s %s", c, relation, super)
}
