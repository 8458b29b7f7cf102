package types

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// Symbol is what a name denotes: *Package, *Class, *TypeVar, *Method or *Var. Names are in UTF-8.
type Symbol interface{ isSymbol() }

func (*Package) isSymbol() {}
func (*Class) isSymbol()   {}
func (*TypeVar) isSymbol() {}
func (*Method) isSymbol()  {}
func (*Var) isSymbol()     {}

// Flags are the modifiers of a symbol, implicit ones included. The low 16 bits are a class file's access flags
// (for a nested class, those of InnerClasses), and written modifiers have the bits of syntax.Flags.
type Flags uint32

// The flags.
const (
	Public             = Flags(syntax.Public)
	Private            = Flags(syntax.Private)
	Protected          = Flags(syntax.Protected)
	Static             = Flags(syntax.Static)
	Final              = Flags(syntax.Final)
	Synchronized       = Flags(syntax.Synchronized)
	Volatile           = Flags(syntax.Volatile)
	Transient          = Flags(syntax.Transient)
	Varargs      Flags = 0x0080
	Native             = Flags(syntax.Native)
	Interface    Flags = 0x0200
	Abstract           = Flags(syntax.Abstract)
	Strictfp           = Flags(syntax.Strictfp)
	Synthetic    Flags = 0x1000
	IsAnnotation Flags = 0x2000
	Enum         Flags = 0x4000
	Default      Flags = 1 << 16
	Sealed       Flags = 1 << 17
	NonSealed    Flags = 1 << 18
	Deprecated   Flags = 1 << 19
	Record       Flags = 1 << 20 // a record class, or the field of a record component
	Canonical    Flags = 1 << 21 // a record's canonical constructor
	Reassigned   Flags = 1 << 22 // a local variable that flow analysis found not to be effectively final
	ForRemoval   Flags = 1 << 23 // with Deprecated
	SafeVarargs  Flags = 1 << 24
	ValueBased   Flags = 1 << 25 // a class of the JDK whose instances have no reliable identity
	Preview      Flags = 1 << 26 // a preview API (JLS 1.5)

	AccessMask = Public | Private | Protected
)

// Has reports whether any of the flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Nesting says where a class is declared.
type Nesting uint8

// The places of a class declaration.
const (
	TopLevel Nesting = iota
	Member
	Local
	Anonymous
)

// Class is a class or interface.
type Class struct {
	Name       string // the binary name in internal form, such as "java/util/Map$Entry" or "Main$1"
	Simple     string // "" if anonymous
	Package    *Package
	Flags      Flags
	Nesting    Nesting
	Outer      *Class // the lexically enclosing class
	TypeParams []*TypeVar
	Super      *ClassType // nil only for Object; Object for an interface
	Interfaces []*ClassType
	Permitted  []*ClassType // of a sealed class, whether written or not; raw
	This       *ClassType   // the type of `this`
	Meta       Meta         // of an annotation interface

	// HasOuterInstance says that instances have an immediately enclosing instance, of class Outer (JLS 8.1.3).
	// It is false for a class declared in a static or early construction context.
	HasOuterInstance bool

	// The rest is set only for classes declared in source.
	Decl            *syntax.ClassDecl
	File            *syntax.File
	EnclosingMethod *Method  // of a local or anonymous class; nil in an initializer
	Nested          []*Class // the member classes, in source order
	Annotations     []*Annotation
	// ComponentAnnotations has those of each record component that apply to the component itself.
	ComponentAnnotations [][]*Annotation

	universe     *Universe
	raw          ClassType
	completed    atomic.Bool
	completing   sync.Mutex
	missing      bool // no class file was found
	file         *classfile.File
	inner        []classfile.InnerClass
	readOnce     sync.Once
	members      members
	nestedByName map[string]*Class
	ancestors    atomic.Pointer[[]*ClassType]
	knownRank    atomic.Int32
	inherited    sync.Map // a name to its MemberMethods
	function     atomic.Pointer[[]*Method]
}

// members are the fields and methods that a class declares.
type members struct {
	fields     []*Var
	methods    []*Method
	components []*Var
	byName     map[string]namesakes
}

type namesakes struct {
	field   *Var
	methods []*Method
}

// Raw returns the class's erased type.
func (c *Class) Raw() *ClassType { return &c.raw }

// Parameterize returns the class's type with these arguments. The outer type is kept only if it is parameterized.
func (c *Class) Parameterize(outer *ClassType, args ...Type) *ClassType {
	if outer != nil && !outer.IsParameterized() {
		outer = nil
	}
	if len(args) == 0 {
		if outer == nil {
			return &c.raw
		}
		args = nil
	}
	return &ClassType{c, outer, args}
}

// SetTypeParams gives the class its type parameters, and so the type of `this`. Outer must have its own already.
func (c *Class) SetTypeParams(params []*TypeVar) {
	var outer *ClassType
	if c.HasOuterInstance {
		outer = c.Outer.This
	}
	c.TypeParams, c.This = params, c.Parameterize(outer, AsTypes(params)...)
}

// AsTypes converts a list of some sort of type.
func AsTypes[T Type](list []T) []Type {
	converted := make([]Type, len(list))
	for i, t := range list {
		converted[i] = t
	}
	return converted
}

func (c *Class) declared() *members {
	if c.file != nil {
		c.readOnce.Do(c.readMembers)
	}
	return &c.members
}

// Fields returns the declared fields in order: a record's component fields and an enum's constants come first.
func (c *Class) Fields() []*Var { return c.declared().fields }

// Methods returns the declared methods and constructors, implicit ones included and synthetic ones not.
func (c *Class) Methods() []*Method { return c.declared().methods }

// Components returns the fields of a record's components.
func (c *Class) Components() []*Var { return c.declared().components }

// Field returns the declared field of that name, or nil.
func (c *Class) Field(name string) *Var { return c.declared().byName[name].field }

// MethodsNamed returns the declared methods of that name.
func (c *Class) MethodsNamed(name string) []*Method { return c.declared().byName[name].methods }

// Accessor returns the declared method of that name that has no parameters, or nil.
func (c *Class) Accessor(name string) *Method {
	for _, m := range c.MethodsNamed(name) {
		if len(m.Params) == 0 {
			return m
		}
	}
	return nil
}

// AddField declares a field.
func (c *Class) AddField(v *Var) {
	c.members.fields = append(c.members.fields, v)
	if v.Flags.Has(Record) {
		c.members.components = append(c.members.components, v)
	}
	named := c.members.named(v.Name)
	named.field = v
	c.members.byName[v.Name] = named
}

// AddMethod declares a method.
func (c *Class) AddMethod(m *Method) {
	c.members.methods = append(c.members.methods, m)
	named := c.members.named(m.Name)
	named.methods = append(named.methods, m)
	c.members.byName[m.Name] = named
}

func (m *members) named(name string) namesakes {
	if m.byName == nil {
		m.byName = map[string]namesakes{}
	}
	return m.byName[name]
}

// AddMemberClass declares a member class whose name is new.
func (c *Class) AddMemberClass(member *Class) {
	if c.nestedByName == nil {
		c.nestedByName = map[string]*Class{}
	}
	c.Nested, c.nestedByName[member.Simple] = append(c.Nested, member), member
}

// MemberClass returns the declared member class of that name, or nil.
func (c *Class) MemberClass(name string) *Class {
	if c.inner == nil {
		return c.nestedByName[name]
	}
	name = classfile.FromGoString(name)
	for _, entry := range c.inner {
		if entry.Name == name && c.isOuterOf(entry) {
			return c.universe.Class(text(c.file.Pool.ClassName(entry.Inner)))
		}
	}
	return nil
}

func (c *Class) isOuterOf(entry classfile.InnerClass) bool {
	return entry.Outer != 0 && c.file.Pool.ClassName(entry.Outer) == c.file.Name()
}

// MemberClasses returns the member classes that c declares.
func (c *Class) MemberClasses() []*Class {
	members := slices.Clone(c.Nested)
	for _, entry := range c.inner {
		if member := c.universe.Class(text(c.file.Pool.ClassName(entry.Inner))); c.isOuterOf(entry) && member != nil {
			members = append(members, member)
		}
	}
	return members
}

// Outermost returns the top-level class that encloses or is c.
func (c *Class) Outermost() *Class {
	for c.Outer != nil {
		c = c.Outer
	}
	return c
}

// QualifiedName returns the fully qualified name (JLS 6.7), or the simple one for a class that has none.
func (c *Class) QualifiedName() string {
	switch c.Nesting {
	case TopLevel:
		return strings.ReplaceAll(c.Name, "/", ".")
	case Member:
		return c.Outer.QualifiedName() + "." + c.Simple
	}
	return c.Simple
}

// MethodType is the type of a method or constructor. Result is Void for a constructor, and Params holds none of
// the parameters that the back end adds (an enclosing instance, an enum's name and ordinal, captured variables).
type MethodType struct {
	TypeParams []*TypeVar
	Params     []Type
	Result     Type
	Throws     []Type
}

// Implicit tells which implicitly declared method a *Method is.
type Implicit uint8

// The implicitly declared methods. The back end writes their bodies.
const (
	Explicit             Implicit = iota
	DefaultConstructor            // JLS 8.8.9; calls SuperConstructor with no arguments
	AnonymousConstructor          // JLS 15.9.5.1; passes its Params on to SuperConstructor
	RecordConstructor             // JLS 8.10.4
	RecordAccessor                // JLS 8.10.3
	RecordObjectMethod            // toString, hashCode or equals
	EnumValues                    // JLS 8.9.3
	EnumValueOf
)

// Method is a method or a constructor, whose Name is syntax.ConstructorName.
type Method struct {
	Name  string
	Flags Flags
	Owner *Class
	MethodType
	HasDefault bool // an annotation element with a default value

	// The rest is set only for methods declared in source.
	Implicit     Implicit
	Decl         *syntax.MethodDecl // nil if implicit
	ParamVars    []*Var             // one for each of Params
	Annotations  []*Annotation
	DefaultValue ElementValue
	// SuperConstructor is the implicit `super(…)` of a constructor with no explicit constructor invocation.
	// For an enum it is Enum(String, int), with no arguments given.
	SuperConstructor *Call
}

// IsConstructor reports whether m is a constructor.
func (m *Method) IsConstructor() bool { return m.Name == syntax.ConstructorName }

// IsSignaturePolymorphic reports whether calls to m take their descriptor from the call site (JLS 15.12.3).
func (m *Method) IsSignaturePolymorphic() bool {
	return m.Flags&(Native|Varargs) == Native|Varargs && len(m.Params) == 1 &&
		(m.Owner.Name == "java/lang/invoke/MethodHandle" || m.Owner.Name == "java/lang/invoke/VarHandle")
}

// VarKind tells the kinds of variable apart (JLS 4.12.3).
type VarKind uint8

// The kinds of variable.
const (
	Field VarKind = iota
	LocalVar
	Parameter // of a method, a constructor or a lambda
	ExceptionParameter
	Resource
	Binding // a pattern variable
)

// Var is a variable.
type Var struct {
	Name        string // "_" if unnamed
	Kind        VarKind
	Flags       Flags
	Type        Type
	Owner       *Class      // that declares the field, or whose code declares the local; nil for an array's length
	Const       Constant    // of a constant variable (JLS 4.12.4)
	Decl        syntax.Node // *syntax.VarDecl or *syntax.EnumConstant; nil if not in source
	Annotations []*Annotation
}

// Constant is the value of a constant expression (JLS 15.29), or nil: a bool, an int32 (for byte, short, char and
// int), an int64, a float32, a float64, or a string in modified UTF-8.
type Constant any
