package bromo

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

type action uint8

const (
	calling action = iota
	constructing
	getting
	setting
)

// operation is a use of a method or a field. It is valid for as long as its holder is loaded.
type operation struct {
	action action
	holder *vm.Class
	method *vm.Method
	field  *vm.Field
	// params starts with the receiver, if it has one.
	params      []javaType
	hasReceiver bool
	result      classfile.Kind
	label       string
	// isDirect is set once a static method of primitives has been called, and its class is initialised.
	isDirect atomic.Bool
}

func (op *operation) String() string { return op.label }

// perform runs an operation, given an argument for each parameter.
func (t *thread) perform(op *operation, args []Argument) (vm.Value, error) {
	if !op.hasReceiver && !op.holder.IsInitialized() {
		if err := t.Initialize(op.holder); err != nil {
			return 0, err
		}
	}
	if len(args) > len(t.ready) {
		return t.convertAndPerform(op, args)
	}
	values, params := t.ready[:len(args)], op.params[:len(args)]
	for i := range args {
		if values[i] = args[i].bits; args[i].kind != params[i].kind && !t.isReady(args[i].value, &params[i], &values[i]) {
			return t.convertAndPerform(op, args)
		}
	}
	if op.action == calling && !op.hasReceiver && op.result != classfile.Reference && !op.isDirect.Load() && op.holder.IsInitialized() &&
		!slices.ContainsFunc(params, func(p javaType) bool { return p.kind == classfile.Reference }) {
		op.isDirect.Store(true)
	}
	return t.act(op, values)
}

// isReady stores an Object that needs no converting. Objects do not move.
func (t *thread) isReady(value any, to *javaType, into *vm.Value) bool {
	o, _ := value.(*Object)
	if o == nil || o.owner != t.owner || to.class == nil {
		return false
	}
	obj := o.root.Ref()
	*into = vm.Object(obj)
	return obj != 0 && (to.class.ID == t.Space.ClassOf(obj) || to.class.IsInstance(obj))
}

// popValues returns values that are good until the thread next calls Java, as the arguments of that call.
func (t *thread) popValues(base int) []vm.Value {
	values := t.values[base:]
	t.values = t.values[:base]
	return values
}

func (t *thread) convertAndPerform(op *operation, args []Argument) (vm.Value, error) {
	base, held := len(t.values), make([]vm.Handle, 0, usualArguments)
	for i, arg := range args {
		value, err := t.toJava(arg, &op.params[i])
		if err == nil && i == 0 && op.hasReceiver && value.Ref() == 0 {
			err = errNil
		}
		if err != nil {
			t.values = t.values[:base]
			return 0, op.blame(i, err)
		}
		if t.values = append(t.values, value); op.params[i].kind == classfile.Reference {
			held = append(held, t.Hold(value.Ref()))
		} else {
			held = append(held, vm.Handle{})
		}
	}
	values := t.popValues(base)
	for i := range values {
		if op.params[i].kind == classfile.Reference {
			values[i] = held[i].Value()
		}
	}
	result, err := t.act(op, values)
	if op.method != nil {
		err = cmp.Or(err, t.copyBack(op, args, held))
	}
	return result, err
}

func (op *operation) blame(param int, err error) error {
	if !op.hasReceiver {
		param++
	} else if param == 0 {
		return fmt.Errorf("%w, as the receiver of %s", err, op)
	}
	return fmt.Errorf("%w, as argument %d of %s", err, param, op)
}

func (t *thread) act(op *operation, values []vm.Value) (vm.Value, error) {
	switch m := op.method; {
	case op.action == constructing:
		return vm.Returning(t.ConstructWith(m, values...))
	case op.action != calling:
		return t.access(op, values), nil
	case op.hasReceiver:
		selected, err := t.Select(m, values[0].Ref())
		if err != nil {
			return 0, err
		}
		return t.Invoke(selected, values)
	default:
		return t.Invoke(m, values)
	}
}

// access treats every field as volatile, between fences (JLS 17.4).
func (t *thread) access(op *operation, values []vm.Value) (result vm.Value) {
	f, holder := op.field, op.holder.Mirror
	if op.hasReceiver {
		holder = heap.Ref(values[0])
	}
	var fence atomic.Uint32
	fence.Add(0)
	if op.action == getting {
		result = t.VM.LoadValue(holder, f.Offset, f.Kind)
	} else {
		t.VM.StoreValue(holder, f.Offset, f.Kind, values[len(values)-1])
	}
	fence.Add(0)
	return result
}
