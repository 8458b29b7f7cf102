package verify

import "github.com/bromo-vm/bromo/internal/classfile"

// This file is the only one that loads classes.

func (v *verifier) load(t vtype) Loaded {
	entry := v.names.of(t)
	if entry.class == nil {
		class, err := v.hierarchy.Load(entry.name)
		if err != nil {
			panic(abort{err})
		}
		entry.class = class
	}
	return entry.class
}

func (v *verifier) isInterface(t vtype) bool {
	return v.load(t).File().Access.Has(classfile.AccInterface)
}

func isSubclass(class, of Loaded) bool {
	for class != nil && class != of {
		class = class.Super()
	}
	return class != nil
}

// assignable reports whether a value of one type may be used as another (JVMS 4.10.1.2).
func (v *verifier) assignable(from, to vtype) bool {
	return from == to || to == top || v.assignableReference(from, to)
}

func (v *verifier) assignableReference(from, to vtype) bool {
	switch {
	case to.sort() != named || !from.isInitialized():
		return false
	case from == null || to == object:
		return true
	case v.names.isArray(to):
		return v.names.holdReferences(from, to) && v.assignable(v.names.element(from), v.names.element(to))
	case v.isInterface(to):
		// Any object will do: invokeinterface checks at run time.
		return !v.names.isArray(from) || to == cloneable || to == serializable ||
			v.inferring && v.names.elementKind(from) != classfile.Reference // which HotSpot takes for an Object
	default:
		return !v.names.isArray(from) && isSubclass(v.load(from), v.load(to))
	}
}

// merge returns the most specific type that both are assignable to (JVMS 4.10.2.2). Interfaces count as Object.
func (v *verifier) merge(known, arriving vtype) vtype {
	switch {
	case known == arriving:
		return known
	case !known.isInitialized() || !arriving.isInitialized():
		return top
	case arriving == null || known == object:
		return known
	case known == null || arriving == object:
		return arriving
	case v.names.holdReferences(known, arriving):
		return v.names.arrayOf(v.merge(v.names.element(known), v.names.element(arriving)))
	case v.names.isArray(known) || v.names.isArray(arriving) || v.isInterface(known) || v.isInterface(arriving):
		return object
	}
	common, other := v.load(known), v.load(arriving)
	for common.Super() != nil && !isSubclass(other, common) {
		common = common.Super()
	}
	return v.names.intern(common.File().Name())
}

// isSuperclassName reports whether one of the current class's superclasses has this type's name.
func (v *verifier) isSuperclassName(t vtype) bool {
	name := v.names.of(t).name
	for class := v.load(v.self).Super(); class != nil; class = class.Super() {
		if class.File().Name() == name {
			return true
		}
	}
	return false
}

// isProtectedElsewhere reports whether a reference leads to a protected member that a superclass in another package
// declares. The current class may use such a member only on its own instances (JVMS 4.10.1.8).
func (v *verifier) isProtectedElsewhere(member *poolEntry) bool {
	if !v.isSuperclassName(member.class) {
		return false
	}
	self, holder := v.load(v.self), v.load(member.class)
	if !isSubclass(self, holder) {
		return false
	}
	ref := v.pool.Ref(v.in.Index)
	for ; holder != nil; holder = holder.Super() {
		find := holder.File().Method
		if v.pool.Tag(v.in.Index) == classfile.TagFieldref {
			find = holder.File().Field
		}
		if m := find(ref.Name, ref.Descriptor); m != nil {
			return m.Access.Has(classfile.AccProtected) && !self.SamePackage(holder)
		}
	}
	return false
}

// mayUseProtected reports whether the current instruction may use the member on an object of this type.
func (v *verifier) mayUseProtected(member *poolEntry, receiver vtype) bool {
	if receiver == v.self || !v.isProtectedElsewhere(member) {
		return true
	}
	if member.class == object && v.names.isArray(receiver) && v.pool.Ref(v.in.Index).Name == "clone" {
		return true // an array's clone is public
	}
	// An Object is assignable to an interface, but that must not open Object's protected methods to it.
	return receiver != object && v.assignable(receiver, v.self)
}
