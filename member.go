package bromo

import (
	"context"
	"fmt"
	"runtime"

	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Member is a method, a constructor, or the reading or writing of a field, looked up once. [Invoke] runs it.
type Member struct {
	machine *guest.Machine
	class   *Class // which keeps the operation valid
	op      *operation
}

// Method returns the method of a name and descriptor, such as "max(II)I". The result may be left out of that, and so may
// all of it if the name has no overloads. Constructors have the name "<init>".
func (c *Class) Method(ctx context.Context, name string) (*Member, error) {
	return c.member(ctx, func(t *thread) (*operation, error) { return t.onlyMethod(c.view, name) })
}

// Getter returns the reading of a field.
func (c *Class) Getter(ctx context.Context, field string) (*Member, error) {
	return c.member(ctx, func(t *thread) (*operation, error) { return t.accessor(c.view, field, getting) })
}

// Setter returns the writing of a field that is not final.
func (c *Class) Setter(ctx context.Context, field string) (*Member, error) {
	return c.member(ctx, func(t *thread) (*operation, error) { return t.accessor(c.view, field, setting) })
}

func (c *Class) member(ctx context.Context, find func(*thread) (*operation, error)) (*Member, error) {
	m := &Member{class: c}
	return unlessFailed(m, c.run(ctx, func(t *thread) (err error) {
		m.machine = t.owner.machine
		m.op, err = find(t)
		return err
	}))
}

// Invoke runs a member, and converts its result to an R. There is an argument for each parameter, after one for the
// receiver unless the member is static or a constructor. With primitives and Objects for arguments, and a primitive or
// [Void] for the result, it allocates nothing.
func Invoke[R any](ctx context.Context, m *Member, args ...Argument) (result R, err error) {
	if m == nil || m.op == nil {
		return result, errNil
	}
	if len(args) != len(m.op.params) {
		return result, fmt.Errorf("bromo: %s takes %d arguments, not %d", m.op, len(m.op.params), len(args))
	}
	if _, usual := primitiveAs[R](m.op.result, 0); !usual || !m.op.isDirect.Load() || ctx == nil {
		return invoke[R](ctx, m, args)
	}
	var values [guest.MaxDirect]vm.Value
	for i := range args {
		if values[i] = args[i].bits; args[i].kind != m.op.params[i].kind {
			return invoke[R](ctx, m, args)
		}
	}
	value, err := m.machine.CallDirect(ctx, m.op.method, values[:len(args)])
	if runtime.KeepAlive(m); err == nil {
		result, _ = primitiveAs[R](m.op.result, value)
	}
	return result, err
}

func invoke[R any](ctx context.Context, m *Member, args []Argument) (result R, err error) {
	err = m.class.VM().run(ctx, func(t *thread) error {
		value, err := t.perform(m.op, args)
		if err != nil {
			return err
		}
		result, err = resultAs[R](t, m.op.result, value)
		return err
	})
	runtime.KeepAlive(m)
	return unlessFailed(result, err)
}
