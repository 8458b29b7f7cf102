package build

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// translate builds the current instruction.
func (b *Builder) translate() {
	in := b.in
	switch op := in.Op; {
	case op == cf.Nop:
	case op <= cf.Sipush:
		b.pushImmediate()
	case op <= cf.Ldc2W:
		b.loadConstant()
	case op <= cf.Aload:
		b.push(b.locals[in.Local])
	case op <= cf.Saload:
		b.loadElement(op.Info().Kind)
	case op <= cf.Astore:
		b.locals[in.Local] = b.pop()
	case op <= cf.Sastore:
		b.storeElement(op.Info().Kind)
	case op <= cf.Swap:
		b.shuffle()
	case op <= cf.Lxor:
		b.calculate()
	case op == cf.Iinc:
		b.locals[in.Local] = b.With(ssa.Add, b.locals[in.Local], int64(in.Value))
	case op <= cf.D2f:
		b.push(b.Convert(resultType(op), b.pop()))
	case op <= cf.I2s:
		b.push(b.Narrow([...]cf.Kind{cf.Byte, cf.Char, cf.Short}[op-cf.I2b], b.pop()))
	case op <= cf.Dcmpg:
		b.compare()
	case op.Has(cf.Branches):
		b.jump()
	case op.Has(cf.Switches):
		b.switchOn(b.pop())
	case op.Has(cf.Returns):
		b.leaveMethod()
	case op.Has(cf.Invokes):
		b.invoke()
	default:
		b.translateObjectInstruction()
	}
}

func resultType(op cf.Opcode) ssa.Type { return ssa.TypeFor(cf.KindOf(op.Info().Pushes)) }

func (b *Builder) pushImmediate() {
	if t := resultType(b.in.Op); t.IsFloating() {
		b.push(b.Floating(t, float64(b.in.Value)))
	} else {
		b.push(b.Constant(t, int64(b.in.Value)))
	}
}

// shuffle follows the opcode table's pattern, in which a long or double has two letters.
func (b *Builder) shuffle() {
	info := b.in.Op.Info()
	var slots [4]ssa.ID
	var second [4]bool
	for i := len(info.Pops) - 1; i >= 0; i-- {
		x := b.pop()
		if b.TypeOf(x).IsWide() {
			second[i] = true
			i--
		}
		slots[i] = x
	}
	for _, letter := range info.Pushes {
		if !second[letter-'a'] {
			b.push(slots[letter-'a'])
		}
	}
}

func (b *Builder) calculate() {
	var op ssa.Op
	switch code := b.in.Op; {
	case code <= cf.Drem:
		op = ssa.Add + ssa.Op(code-cf.Iadd)/4
	case code <= cf.Dneg:
		b.push(b.Unary(ssa.Neg, b.pop()))
		return
	default:
		op = [...]ssa.Op{ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.And, ssa.Or, ssa.Xor}[(code-cf.Ishl)/2]
	}
	y, x := b.pop(), b.pop()
	if t := b.TypeOf(y); (op == ssa.Div || op == ssa.Rem) && !t.IsFloating() {
		b.require(ssa.If(y, ssa.Ne, b.Constant(t, 0)), abi.ThrowDivision)
		if !b.IsConstant(x) { // value numbering reduces it, once it has seen the bounds of x and of the result
			b.push(b.Emit(ssa.Value{Op: op, Type: t}, x, y))
			return
		}
	}
	if op == ssa.Rem && b.TypeOf(x).IsFloating() && b.level == Optimized {
		b.push(b.remainder(x, y))
	} else {
		b.push(b.Binary(op, x, y))
	}
}

// remainder tries a fused multiply-add of the magnitudes, which is exact if the rounded quotient is the true one. A
// result in range shows that it is.
func (b *Builder) remainder(x, y ssa.ID) ssa.ID {
	t := b.TypeOf(x)
	dividend, divisor := b.Unary(ssa.Abs, b.Convert(ssa.Double, x)), b.Unary(ssa.Abs, b.Convert(ssa.Double, y))
	quotient := b.Emit(ssa.Value{Op: ssa.Round, Type: ssa.Double, Aux: ssa.TowardNegative}, b.Binary(ssa.Div, dividend, divisor))
	rest := b.Emit(ssa.Value{Op: ssa.Fma, Type: ssa.Double}, b.Unary(ssa.Neg, quotient), divisor, dividend)
	s := shortcut{Builder: b}
	s.needs(ssa.If(rest, ssa.Ge, b.Floating(ssa.Double, 0)))
	s.needs(ssa.If(rest, ssa.Lt, divisor))
	results := b.arrive(nil, b.copySign(b.Convert(t, rest), x))
	b.join(s.failures)
	return b.join(b.arrive(results, b.Binary(ssa.Rem, x, y)))
}

func (b *Builder) compare() {
	unordered := int64(1)
	if b.in.Op == cf.Fcmpl || b.in.Op == cf.Dcmpl {
		unordered = -1
	}
	b.noteComparison()
	b.push(b.Emit(ssa.Value{Op: ssa.Compare, Type: ssa.Int, Aux: unordered}, b.popAll(2)...))
}

func (b *Builder) jump() {
	conds := [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge, ssa.Gt, ssa.Le}
	var test ssa.Test
	switch op := b.in.Op; {
	case op == cf.Goto:
		b.jumpTo(b.in.Target)
		return
	case op <= cf.Ifle:
		test = ssa.If(b.pop(), conds[op-cf.Ifeq], b.Int(0))
	case op <= cf.IfAcmpne:
		operands := b.popAll(2)
		test = ssa.If(operands[0], conds[int(op-cf.IfIcmpeq)%len(conds)], operands[1])
	default:
		test = ssa.If(b.pop(), conds[op-cf.Ifnull], b.Null())
	}
	b.branchOn(test)
}

func (b *Builder) switchOn(key ssa.ID) {
	table, targets := b.in.Switch(b.bytecode), []int{b.in.Target}
	constant, isConstant := b.ConstantBits(key)
	var cases []ssa.Case
	for i := range table.Len() {
		k, target := table.Case(i)
		switch succ := slices.Index(targets, target); {
		case isConstant:
			if int64(k) == constant {
				targets[0] = target
			}
		case succ < 0:
			cases, targets = append(cases, ssa.Case{Key: k, Succ: int32(len(targets))}), append(targets, target)
		case succ > 0:
			cases = append(cases, ssa.Case{Key: k, Succ: int32(succ)})
		}
	}
	if len(cases) == 0 {
		b.jumpTo(targets[0])
		return
	}
	from := b.Current
	b.Emit(ssa.Value{Op: ssa.Switch, Aux: int64(len(b.Switches))}, key)
	b.Switches = append(b.Switches, cases)
	outcomes := b.outcomes(len(targets))
	for i, target := range targets {
		b.Current = b.NewBlock()
		b.AddEdge(from, b.Current)
		b.follow(outcomes, i, len(targets), target)
	}
}

func (b *Builder) leaveMethod() {
	result := ssa.None
	if b.in.Op != cf.Return {
		result = b.Narrow(b.method.Signature().Result, b.pop())
	}
	if b.monitor != ssa.None {
		b.Emit(ssa.Value{Op: ssa.Unlock, State: b.stateBefore()}, b.monitor)
	} else if b.caller == nil || len(b.flow.Blocks) > 1 {
		b.mayEscape(result)
	}
	switch {
	case b.caller != nil:
		b.returns = b.arrive(b.returns, result)
	case result == ssa.None:
		b.end(ssa.Value{Op: ssa.Return})
	default:
		b.end(ssa.Value{Op: ssa.Return}, result)
	}
}
