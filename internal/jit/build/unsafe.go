package build

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (b *Builder) unsafeIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch m.Name {
	case "fullFence":
		return b.fence(ssa.OrdersAll), true
	case "loadFence":
		return b.fence(ssa.OrdersLoads), true
	case "storeFence":
		return b.fence(ssa.OrdersReleases), true
	case "storeStoreFence":
		return b.fence(ssa.OrdersStores), true
	case "copyMemory0": // this and the next are called with checked arguments
		return b.run(abi.CopyMemory, cf.Byte, args[1:]...), true
	case "setMemory0":
		return b.run(abi.FillMemory, cf.Byte, args[1:]...), true
	case "allocateInstance":
		if class := b.classIn(args[1]); class != nil && isInstantiable(class) && class.IsInitialized() && class != b.vm.Known.Class {
			return b.newInstance(class), true
		}
		return ssa.None, false
	}
	params := m.Signature().Params
	if len(params) < 3 || params[1] != cf.Reference || params[2] != cf.Long {
		return ssa.None, false
	}
	verb, kind, ordering := parseAccess(m.Name)
	data := args[3:]
	switch atomic := kind == cf.Int || kind == cf.Long || kind == cf.Reference; {
	case verb == "get" && len(data) == 0:
		var flags ssa.Flags
		if ordering != "" && ordering != "Unaligned" {
			flags = ssa.Volatile
		}
		x := b.unsafeAccess(ssa.Load, kind, flags, args)
		if kind == cf.Boolean {
			x = b.Boolean(ssa.If(x, ssa.Ne, b.Int(0)))
		}
		return x, true
	case verb == "put" && len(data) == 1:
		var flags ssa.Flags
		switch ordering {
		case "Volatile":
			flags = ssa.Volatile
		case "Release":
			flags = ssa.Ordered
			b.fence(ssa.OrdersNothing)
		}
		b.unsafeAccess(ssa.Store, kind, flags, args)
		return ssa.None, true
	case verb == "compareAndExchange" && atomic:
		return b.unsafeAccess(ssa.CompareAndSwap, kind, ssa.Volatile, args), true
	case (verb == "compareAndSet" || verb == "weakCompareAndSet") && atomic:
		return b.Boolean(ssa.If(b.unsafeAccess(ssa.CompareAndSwap, kind, ssa.Volatile, args), ssa.Eq, data[0])), true
	case verb == "getAndAdd" && atomic:
		return b.unsafeAccess(ssa.FetchAdd, kind, ssa.Volatile, args), true
	case verb == "getAndSet" && atomic:
		return b.unsafeAccess(ssa.Swap, kind, ssa.Volatile, args), true
	}
	return ssa.None, false
}

func (b *Builder) fence(orders int64) ssa.ID {
	b.Emit(ssa.Value{Op: ssa.Fence, Aux: orders})
	return ssa.None
}

// parseAccess splits a name such as getAndAddIntAcquire. The verb is empty if the name has no such form.
func parseAccess(name string) (verb string, kind cf.Kind, ordering string) {
	types := [...]string{
		cf.Boolean: "Boolean", cf.Byte: "Byte", cf.Char: "Char", cf.Short: "Short", cf.Int: "Int", cf.Long: "Long",
		cf.Float: "Float", cf.Double: "Double", cf.Reference: "Reference",
	}
	for kind = cf.Boolean; kind <= cf.Reference; kind++ {
		if verb, ordering, found := strings.Cut(name, types[kind]); found {
			switch ordering {
			case "", "Volatile", "Acquire", "Release", "Opaque", "Plain", "Unaligned":
				return verb, kind, ordering
			}
		}
	}
	return "", cf.Void, ""
}

// unsafeAccess takes the arguments of a method of Unsafe: the receiver, an object or null, an offset, and data.
func (b *Builder) unsafeAccess(op ssa.Op, kind cf.Kind, flags ssa.Flags, args []ssa.ID) ssa.ID {
	v := ssa.Value{Op: op, Kind: kind, Flags: flags | ssa.Untyped}
	if op != ssa.Store {
		v.Type = ssa.TypeFor(kind)
	}
	base, offset := args[1], args[2]
	if class, _ := b.knownClass(base); base == b.Null() || class != nil && class.Kind == heap.PrimitiveArray {
		v.Flags |= ssa.OutsideFields
	}
	switch n, isConstant := b.ConstantBits(offset); {
	case base == b.Null():
		base, offset = offset, ssa.None
	case !b.isNonNull(base):
		v.Flags |= ssa.RawIfNull
	case isConstant && 0 <= n && n < 1<<20:
		v.Aux, offset = n, ssa.None
	}
	return b.Emit(v, append([]ssa.ID{base, offset}, args[3:]...)...)
}
