package vm

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
)

// StackOffset is a position on a Java stack: the distance in bytes below StackEnd.
// Unlike an address it stays valid when the stack moves.
type StackOffset uintptr

const (
	// StackReserve is the room that always lies below StackLimit, for what generated
	// code pushes before it checks the limit and when it calls Go.
	StackReserve = 1280
	// DefaultStackSize is the limit of a thread's stack when -Xss does not set one.
	DefaultStackSize = 1 << 20

	initialStackRoom = 2688 - StackReserve - 32 // which makes one of Go's size classes
	minStackSize     = 64 << 10
	maxStackSize     = 1 << 30

	// crowd is the number of threads from which packing their stacks saves more than it costs.
	crowd = 1000

	// maxCrossings bounds how often calls may nest through Go, whose own stack overflow is fatal.
	maxCrossings = 150_000
)

// stackUse says whether a collection may pack a thread's stack, or has.
type stackUse uint8

const (
	stackInUse  stackUse = iota
	stackUnused          // the thread waits in a native method, under which a stack is free to move
	stackPacked          // it has no reserve and no valid StackLimit
)

// StackPointer returns the address of a position. It is valid until the stack next moves.
func (t *Thread) StackPointer(at StackOffset) unsafe.Pointer {
	return unsafe.Add(t.stackBase, t.stackBytes-uintptr(at))
}

// FrameAt returns the record at a position.
func (t *Thread) FrameAt(at StackOffset) *FrameHeader { return (*FrameHeader)(t.StackPointer(at)) }

// OffsetOf returns the position of an address within the stack.
func (t *Thread) OffsetOf(p unsafe.Pointer) StackOffset { return StackOffset(t.StackEnd - uintptr(p)) }

// HasRoom reports whether size bytes fit below Top as the stack is.
func (t *Thread) HasRoom(size uintptr) bool { return t.StackEnd-uintptr(t.Top)-size >= t.StackLimit }

// EnsureStack makes room for size bytes below Top, or throws StackOverflowError. The
// stack may move. Objects move only if it fails.
func (t *Thread) EnsureStack(size uintptr) error {
	if uintptr(t.Top)+size > t.maxStack {
		return t.StackOverflow()
	}
	t.ForceStack(size)
	return nil
}

// ForceStack makes room for size bytes below Top, whatever the thread's limit. The stack may move.
func (t *Thread) ForceStack(size uintptr) {
	need := uintptr(t.Top) + size
	if t.VM.Config.StressStack {
		t.stressStack(need)
	} else if need > t.stackBytes-StackReserve {
		growth := uintptr(4)
		if t.stackBytes < minStackSize { // a program may have very many such threads
			growth = 2
		}
		t.moveStack(max(min(growth*t.stackBytes, t.maxStack), need))
	}
}

// stressStack moves a stack that has room. Deep stacks move less often, which keeps recursion linear.
func (t *Thread) stressStack(need uintptr) {
	t.stackMoveCredit += 512
	if need > t.stackBytes-StackReserve || t.stackMoveCredit >= need {
		t.stackMoveCredit = 0
		t.moveStack(need + need/8)
	}
}

// packStacks leaves the waiting threads of a crowd no more stack than their frames fill. The world is stopped.
func (vm *VM) packStacks(threads []*Thread) {
	if len(threads) < crowd && !vm.Config.StressStack {
		return
	}
	for _, t := range threads {
		if t.stackUse == stackUnused && 2*uintptr(t.Top) < t.stackBytes {
			t.copyStack(uintptr(t.Top))
			t.stackUse = stackPacked
		}
	}
}

// resumeStack ends a time in which the thread's stack was unused. The stack may have moved, and may move again.
func (t *Thread) resumeStack() {
	if t.stackUse == stackPacked {
		t.moveStack(max(uintptr(t.Top), initialStackRoom))
	}
	t.stackUse = stackInUse
}

// moveStack gives the thread a fresh stack with room for usable bytes.
func (t *Thread) moveStack(usable uintptr) {
	t.copyStack(usable + StackReserve)
	t.StackLimit = t.StackEnd - min(t.stackBytes-StackReserve, t.maxStack)
}

// copyStack copies the frames to size fresh bytes. Go's heap is the slab that stacks come from:
// it does not move or scan them, and slices of the old one stay readable.
func (t *Thread) copyStack(size uintptr) {
	spare := uintptr(16) // keeps StackEnd a pointer into the allocation
	if platform.DetectsRaces {
		spare = StackReserve // such a build checks that a pointer's whole type fits, and a record may be only part of one
	}
	size = (size + 15) &^ 15
	memory := make([]byte, size+spare)
	if t.Top != 0 {
		copy(memory[size-uintptr(t.Top):], unsafe.Slice((*byte)(t.StackPointer(t.Top)), t.Top))
	}
	t.stackBase, t.stackBytes = unsafe.Pointer(unsafe.SliceData(memory)), size
	t.StackEnd = uintptr(t.stackBase) + size
}

// PushFrame pushes a record of size bytes, for which there must be room.
func (t *Thread) PushFrame(m MethodID, size uintptr, flags FrameFlags) *FrameHeader {
	t.Top += StackOffset(size)
	frame := t.FrameAt(t.Top)
	*frame = FrameHeader{Method: m, Link: uint32(size), Flags: flags}
	return frame
}

// PopFrame pops the innermost record.
func (t *Thread) PopFrame() { t.Top -= StackOffset(t.FrameAt(t.Top).Link) }
