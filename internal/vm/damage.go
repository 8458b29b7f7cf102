package vm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/verify"
)

// The classes of the JDK's image are trusted, since checking them would slow every start. So a damaged one can break
// the VM itself, and they are checked then instead.

// FindDamage checks the classes that have been loaded from the image, and describes the first that is damaged.
// It loads nothing, so it verifies each class only up to the first mention of one that is not loaded.
func (vm *VM) FindDamage() error {
	defer func() { _ = recover() }() // the VM's own records are broken, and the caller reports what that led to
	if err := vm.damage.Load(); err != nil {
		return *err
	}
	for _, c := range vm.Classes() {
		if c.Flags&InImage == 0 {
			continue
		}
		_, err := classfile.ParseChecked(vm.classBytes(c.ClassRecord), classfile.CheckOptions{Name: c.Name, Preview: true})
		if err == nil && c.isVerifiable() {
			err = verify.Class(c.File, verifierView{nil, c})
		}
		if err != nil && !errors.Is(err, ErrUnresolved) {
			return damagedClass(c.Name, err)
		}
	}
	return nil
}

// noteDamage remembers that a class of the image cannot be parsed, and returns the error to throw.
func (vm *VM) noteDamage(name string, cause error) error {
	err := damagedClass(name, cause)
	vm.damage.CompareAndSwap(nil, &err)
	return Errorf(describe(cause).Class, "%v", err)
}

func damagedClass(name string, cause error) error {
	problem, _, _ := strings.Cut(describe(cause).Message, "\n")
	return fmt.Errorf("the JDK is damaged, so install it again: class %s in its lib/modules: %s", classfile.BinaryName(name), problem)
}
