package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Adapter plans a hidden class that does the work of one invokedynamic instruction, in place of a call site. The class
// is trusted: it is not verified, it may access anything, and it finds the classes under java/ without its loader.
// Reflection does not show its static members.
type Adapter struct {
	// Write makes the class file.
	Write func() ([]byte, error)
	// Nestmate puts the class in the caller's nest, and Inline has the compiler always inline its entry.
	Nestmate, Inline bool
}

// The static members of an adapter class.
const (
	// AdapterEntry is the method that the instruction calls.
	AdapterEntry = "<site>"
	// AdapterInstance, if there is such a field, gets an instance of the class when it is linked.
	AdapterInstance = "<instance>"
)

// IsAdapter reports whether the class was made from an Adapter.
func (c *Class) IsAdapter() bool { return c.Flags&AdapterClass != 0 }

// Bootstrap returns an entry of the class's BootstrapMethods attribute.
func (c *Class) Bootstrap(position uint16) classfile.BootstrapMethod {
	table := c.bootstraps.Load()
	if table == nil {
		decoded := c.File.BootstrapMethods()
		table = &decoded
		c.bootstraps.Store(table)
	}
	return (*table)[position]
}

// defineAdapter returns the class for one of c's sites, or nil if that is left to its bootstrap method.
func (c *Class) defineAdapter(t *Thread, site *siteRecord, index uint16) (*Class, error) {
	vm := c.VM
	plan, err := vm.Library.PlanAdapter(t, c, index)
	if plan == nil {
		return nil, err
	}
	d := Definition{Loader: c.Loader, Hidden: true, Source: c.String(), adapter: plan, dormant: vm.Class(site.dormant)}
	if plan.Nestmate {
		if d.NestHost, err = c.NestHost(t); err != nil {
			return nil, err
		}
	}
	// The plan depends only on classes, so it is the saved one's while each name means what it did.
	if d.dormant != nil && c.Loader.IsBuiltin() && !vm.anySuperseded.Load() {
		d.Bytes = d.dormant.File.Bytes
	} else if d.Bytes, err = plan.Write(); err != nil {
		return nil, Errorf(InternalError, "%v", err)
	}
	d.ProtectionDomain = t.Hold(vm.GetRef(c.Mirror, "protectionDomain"))
	defer d.ProtectionDomain.Release()
	return t.DefineClass(d)
}

// startAdapter readies an adapter class to be called.
func (t *Thread) startAdapter(c *Class) error {
	err := t.Initialize(c)
	if field := c.DeclaredField(AdapterInstance); field != nil && err == nil {
		var instance heap.Ref
		instance, err = t.New(c)
		t.Store(c.Mirror, field.Offset, instance)
	}
	return err
}

// adapterEntry is the last method of an adapter class.
func (c *Class) adapterEntry() MethodID { return c.MethodAt(len(c.methods) - 1).ID }
