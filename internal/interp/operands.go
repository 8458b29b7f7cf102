package interp

import "github.com/bromo-vm/bromo/internal/classfile"

// operand is a value on the operand stack, as the translator sees it. Its home is the slot for
// its depth. Loading a local or a constant emits nothing: the operand is deferred, and
// whatever uses it reads the local or takes the constant.
type operand struct {
	slot     int
	value    int32
	constant bool
	wide     bool // a long or a double, which matters only to pop2 and the dup2s
}

func (tr *translator) home(depth int) int { return tr.operands + depth }

// push adds an operand that is in its home, and returns that.
func (tr *translator) push(kind classfile.Kind) int {
	slot := tr.home(len(tr.stack))
	tr.stack = append(tr.stack, operand{slot: slot, wide: kind.Slots() == 2})
	return slot
}

func (tr *translator) pushConstant(value int32, wide bool) {
	tr.stack = append(tr.stack, operand{value: value, constant: true, wide: wide})
}

func (tr *translator) drop(n int) { tr.stack = tr.stack[:len(tr.stack)-n] }

// top returns the operand n below the top.
func (tr *translator) top(n int) *operand { return &tr.stack[len(tr.stack)-1-n] }

// use returns a slot that holds the operand n below the top.
func (tr *translator) use(n int) int {
	if tr.top(n).constant {
		tr.settle(len(tr.stack) - 1 - n)
	}
	return tr.top(n).slot
}

// settle moves the operand at a depth to its home.
func (tr *translator) settle(depth int) {
	o, home := &tr.stack[depth], tr.home(depth)
	if o.constant || o.slot != home {
		tr.copyTo(home, *o)
		*o = operand{slot: home, wide: o.wide}
	}
}

// settleTop moves the top n operands to their homes, and returns the first of those.
func (tr *translator) settleTop(n int) int {
	for depth := len(tr.stack) - n; depth < len(tr.stack); depth++ {
		tr.settle(depth)
	}
	return tr.home(len(tr.stack) - n)
}

// settleBelow moves all but the top n operands to their homes, as a jump requires.
func (tr *translator) settleBelow(n int) {
	for depth := range len(tr.stack) - n {
		tr.settle(depth)
	}
}

func (tr *translator) copyTo(slot int, o operand) {
	if o.constant {
		tr.emit(encodeWord(opConst, slot, 0, uint32(o.value)))
	} else {
		tr.emit(encode(opMove, slot, o.slot, 0))
	}
}

// protect settles the operands, but for the top n, that a write to slot would change.
func (tr *translator) protect(slot, n int) {
	for depth, o := range tr.stack[:len(tr.stack)-n] {
		if !o.constant && o.slot == slot {
			tr.settle(depth)
		}
	}
}

// produce emits an instruction that replaces its operands with a result in a.
func (tr *translator) produce(o op, b, c, operands int, result classfile.Kind) {
	tr.emit(encode(o, tr.home(len(tr.stack)-operands), b, c))
	tr.drop(operands)
	tr.push(result)
	tr.producer = len(tr.code) - 1
}

// store pops into a local. If the last instruction made the value, it now writes the local itself.
func (tr *translator) store(slot int) {
	tr.protect(slot, 1)
	o, last := *tr.top(0), len(tr.code)-1
	if !tr.plain && tr.producer == last && !o.constant && o.slot == tr.home(len(tr.stack)-1) && tr.code[last].a() == o.slot {
		tr.code[last] = tr.code[last]&^encode(0, -1, 0, 0) | encode(0, slot, 0, 0)
	} else {
		tr.copyTo(slot, o)
	}
	tr.drop(1)
}

// operandsIn counts the operands that fill so many of the JVM's slots, below the top skip operands.
func (tr *translator) operandsIn(slots, skip int) (n int) {
	for ; slots > 0; n++ {
		if slots--; tr.top(skip + n).wide {
			slots--
		}
	}
	return n
}

// duplicate copies the top slots of the stack to below those slots and under more.
func (tr *translator) duplicate(slots, under int) {
	copied := tr.operandsIn(slots, 0)
	skipped := tr.operandsIn(under, copied)
	if skipped == 0 {
		tr.stack = append(tr.stack, tr.stack[len(tr.stack)-copied:]...)
		return
	}
	first, depth := tr.settleTop(copied+skipped), len(tr.stack)-copied-skipped
	tr.stack = append(tr.stack, make([]operand, copied)...)
	move := func(to, from int) {
		tr.emit(encode(opMove, first+to, first+from, 0))
		tr.stack[depth+to] = operand{slot: first + to, wide: tr.stack[depth+from].wide}
	}
	for i := copied + skipped - 1; i >= 0; i-- {
		move(i+copied, i)
	}
	for i := range copied {
		move(i, copied+skipped+i)
	}
}
