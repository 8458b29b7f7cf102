// Package callsite links the invokedynamic instructions of the language's own features: lambdas, string concatenation,
// the methods of records and pattern switches. Each gets a small class with a static method that does what the call
// site would. The library's bootstrap methods take a hundred times as long, and leave method handles that no saved code
// could see through.
//
// Invariants:
//   - A site loads the classes that its bootstrap method's arguments name, in the same order.
//   - Only what a compiler emits for a valid program is taken. The library gets all else, and so reports every error.
package callsite

import (
	"errors"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// errUnusual leaves a site to its bootstrap method.
var errUnusual = errors.New("not a site that the VM links itself")

const (
	object = "java/lang/Object"
	text   = "Ljava/lang/String;"

	lookupAndName = "(Ljava/lang/invoke/MethodHandles$Lookup;" + text
	anyArguments  = "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;"
	methodType    = "Ljava/lang/invoke/MethodType;"
	methodHandle  = "Ljava/lang/invoke/MethodHandle;"
)

// site is an invokedynamic instruction that is being linked.
type site struct {
	t                *vm.Thread
	caller           *vm.Class
	pool             *classfile.Pool
	name, descriptor string
	typ              signature
	// arguments are the pool entries that the bootstrap method has yet to be given.
	arguments []uint16
}

// signature is a resolved method descriptor.
type signature struct {
	descriptor string
	params     []*vm.Class
	result     *vm.Class
}

// plannerOf returns the function that takes the place of a bootstrap method, or nil.
func plannerOf(bootstrap classfile.Ref) func(*site) (*vm.Adapter, error) {
	is := func(class, name, descriptor string) bool {
		return bootstrap.Name == name && bootstrap.Class == class && bootstrap.Descriptor == descriptor
	}
	switch {
	case is("java/lang/invoke/LambdaMetafactory", "metafactory", lookupAndName+methodType+methodType+methodHandle+methodType+")Ljava/lang/invoke/CallSite;"),
		is("java/lang/invoke/LambdaMetafactory", "altMetafactory", lookupAndName+methodType+anyArguments):
		return func(s *site) (*vm.Adapter, error) { return s.planLambda(bootstrap.Name != "metafactory") }
	case is("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", lookupAndName+methodType+text+anyArguments):
		return (*site).planConcatenation
	case is("java/lang/runtime/ObjectMethods", "bootstrap",
		lookupAndName+"Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;"+text+"["+methodHandle+")Ljava/lang/Object;"):
		return (*site).planRecordMethod
	case is("java/lang/runtime/SwitchBootstraps", "typeSwitch", lookupAndName+methodType+anyArguments):
		return (*site).planTypeSwitch
	}
	return nil
}

// Plan implements vm.Library.PlanAdapter.
func Plan(t *vm.Thread, caller *vm.Class, index uint16) (*vm.Adapter, error) {
	s := site{t: t, caller: caller, pool: &caller.File.Pool}
	var position uint16
	position, s.name, s.descriptor = s.pool.Dynamic(index)
	bootstrap := caller.Bootstrap(position)
	kind, member := s.pool.MethodHandle(bootstrap.MethodHandle)
	ref := s.pool.Ref(member)
	plan := plannerOf(ref)
	// No other class can name a hidden one.
	if plan == nil || kind != classfile.RefInvokeStatic || s.pool.Tag(member) != classfile.TagMethodref || caller.IsHidden() {
		return nil, nil
	}
	s.arguments = bootstrap.Arguments

	var err error
	if !caller.Loader.IsBuiltin() { // any other sees what it is asked for
		if _, err = caller.ResolveClass(t, ref.ClassIndex); err == nil {
			_, err = s.resolve(ref.Descriptor)
		}
	}
	if err == nil {
		s.typ, err = s.resolve(s.descriptor)
	}
	if err != nil {
		return nil, err
	}
	adapter, err := plan(&s)
	if errors.Is(err, errUnusual) || err == nil && len(s.arguments) != 0 {
		return nil, nil
	}
	return adapter, err
}

func (s *site) resolve(descriptor string) (signature, error) {
	params, result, err := s.caller.ResolveSignature(s.t, descriptor)
	return signature{descriptor, params, result}, err
}

// take returns the next argument, which must be of one kind.
func (s *site) take(tag classfile.Tag) (uint16, error) {
	if len(s.arguments) == 0 || s.pool.Tag(s.arguments[0]) != tag {
		return 0, errUnusual
	}
	index := s.arguments[0]
	s.arguments = s.arguments[1:]
	return index, nil
}

func (s *site) takeSignature() (signature, error) {
	index, err := s.take(classfile.TagMethodType)
	if err != nil {
		return signature{}, err
	}
	return s.resolve(s.pool.MethodType(index))
}

func (s *site) takeClass() (*vm.Class, error) {
	index, err := s.take(classfile.TagClass)
	if err != nil {
		return nil, err
	}
	return s.caller.ResolveClass(s.t, index)
}

func (s *site) takeString() (string, error) {
	index, err := s.take(classfile.TagString)
	return s.pool.StringValue(index), err
}

func (s *site) takeInt() (int32, error) {
	index, err := s.take(classfile.TagInteger)
	return s.pool.Int(index), err
}

// adapter returns the plan of a class beside the caller, whose members fill adds.
func (s *site) adapter(suffix string, fill func(class *classfile.Builder, name string)) *vm.Adapter {
	return &vm.Adapter{Write: func() ([]byte, error) {
		name := s.caller.Name + suffix
		class := classfile.NewBuilder(name, object)
		class.Access = classfile.AccFinal | classfile.AccSuper | classfile.AccSynthetic
		fill(class, name)
		return class.Bytes()
	}}
}

// entry adds the method that the site calls. It may use some locals and operands besides its parameters.
func (s *site) entry(class *classfile.Builder, maxStack, moreLocals int) method {
	locals := classfile.ParameterSlots(s.descriptor) + moreLocals
	return method{class.AddMethod(classfile.AccPrivate|classfile.AccStatic, vm.AdapterEntry, s.descriptor, maxStack, locals)}
}
