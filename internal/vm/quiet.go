package vm

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// InitializeQuietly initialises a class of the boot loader if no program could tell when that happened. A VM that is
// then saved spares each run the work, and its code the test.
func (t *Thread) InitializeQuietly(c *Class) error {
	if !c.Loader.IsBoot() || c.State() != Linked || !c.initializesQuietly() {
		return nil
	}
	return t.Initialize(c)
}

func (c *Class) initializesQuietly() bool {
	if c == nil || c.IsInitialized() {
		return true
	}
	if m := c.DeclaredMethod(classfile.ClassInitializerName, "()V"); m != nil && !m.setsOnlyConstants() {
		return false
	}
	return c.Super.initializesQuietly() && !slices.ContainsFunc(c.Interfaces, func(super *Class) bool { return !super.initializesQuietly() })
}

// setsOnlyConstants reports whether a class initialiser looks at nothing but its own class file, and whether assertions
// are on. Those of the JDK's core are the same in every run of a saved VM.
func (m *Method) setsOnlyConstants() bool {
	c := m.Class
	if top, _, _ := strings.Cut(c.Name, "/"); top != "java" && top != "jdk" && top != "sun" || !m.HasBytecode() {
		return false
	}
	for in := range classfile.Instructions(m.Body().Bytecode) {
		switch pool := &c.File.Pool; {
		case in.Op.Has(classfile.Invokes):
			if ref := pool.Ref(in.Index); ref.Class != "java/lang/Class" || ref.Name != "desiredAssertionStatus" {
				return false
			}
		case in.Op == classfile.Getstatic || in.Op == classfile.Putstatic:
			if ref := pool.Ref(in.Index); ref.Class != c.Name || c.File.Field(ref.Name, ref.Descriptor) == nil {
				return false
			}
		case in.Op == classfile.New, in.Op == classfile.Ldc && pool.Tag(in.Index) >= classfile.TagMethodHandle:
			return false
		}
	}
	return true
}
