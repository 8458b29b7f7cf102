package lang

import (
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/invoke"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The modes of a stack walk.
const (
	walkClassesOnly = 0x002
	walkShowsHidden = 0x020
	walkLiveFrames  = 0x100
)

// stackWalks holds the walks in progress. A walk lists its frames when it starts, because
// the code that asks for each later batch runs on top of them.
type stackWalks struct {
	lastAnchor atomic.Int64
	byAnchor   sync.Map
}

type stackWalk struct {
	mode int32
	left []vm.Frame
}

func (w *stackWalks) natives() vm.Natives {
	return vm.Natives{
		"callStackWalk":    w.start,
		"fetchStackFrames": w.fetch,
		"setContinuation":  glue.Unsupported("continuations"),
	}
}

func (w *stackWalks) start(t *vm.Thread, a vm.Args) (vm.Value, error) {
	walker, skip, end, first := a.Method().Class, int(a.Int(2)), a.Int(5), a.Int(6)
	walk := &stackWalk{mode: a.Int(1)}
	if walk.mode&walkLiveFrames != 0 {
		return glue.Unsupported("reading the locals of stack frames")(t, a)
	}
	inWalker := true
	for frame := range t.Frames() {
		c := frame.Method.Class
		inWalker = inWalker && (c == walker || c.Super == walker || c.Name == "java/lang/StackWalker")
		if !inWalker && (walk.mode&walkShowsHidden != 0 || !frame.Method.IsHidden()) {
			walk.left = append(walk.left, frame)
		}
	}
	walk.left = walk.left[min(skip, len(walk.left)):]
	count, err := walk.fill(t, t.Hold(a.Ref(7)), first, end)
	if err != nil {
		return 0, err
	}
	anchor := w.lastAnchor.Add(1)
	w.byAnchor.Store(anchor, walk)
	defer w.byAnchor.Delete(anchor)
	return t.Call(walker.DeclaredMethod("doStackWalk", "(JIIII)Ljava/lang/Object;"),
		a.Value(0), vm.Long(anchor), vm.Int(skip), vm.Int(count), vm.Int(first), vm.Int(first+count))
}

func (w *stackWalks) fetch(t *vm.Thread, a vm.Args) (vm.Value, error) {
	walk, ok := w.byAnchor.Load(a.Long(2))
	if !ok {
		return 0, vm.Errorf(vm.InternalError, "the stack walk has ended")
	}
	count, err := walk.(*stackWalk).fill(t, t.Hold(a.Ref(6)), a.Int(5), a.Int(4))
	return vm.Int(count), err
}

// fill describes the next frames in the infos of buffer from first to end, and returns how many it had.
func (walk *stackWalk) fill(t *vm.Thread, buffer vm.Handle, first, end int32) (count int32, err error) {
	for ; err == nil && first+count < end && len(walk.left) > 0; count++ {
		err = walk.describe(t, heap.Elements[heap.Ref](t.Space, buffer.Ref())[first+count], walk.left[0])
		walk.left = walk.left[1:]
	}
	return count, err
}

func (walk *stackWalk) describe(t *vm.Thread, info heap.Ref, frame vm.Frame) error {
	const ownFlags = 0x7F00_0000 // the library's; the rest are those of a MemberName
	m := frame.Method
	flags := vm.FieldOf[int32](t.VM, info, "flags")
	*flags = *flags&ownFlags | invoke.MethodFlags(m)
	b := glue.Fill(t, info)
	if walk.mode&walkClassesOnly != 0 {
		b.Class("classOrMemberName", m.Class)
	} else {
		b.Int("bci", classFileBCI(frame))
		b.Make("classOrMemberName", func() (heap.Ref, error) {
			name := glue.Build(t, "java/lang/invoke/ResolvedMethodName")
			name.Class("vmholder", m.Class)
			name.Set("vmtarget", classfile.Int, vm.Int(m.ID))
			return name.Done()
		})
	}
	_, err := b.Done()
	return err
}

func methodOfFrameInfo(t *vm.Thread, info heap.Ref) *vm.Method {
	return t.VM.Method(*vm.FieldOf[vm.MethodID](t.VM, t.VM.GetRef(info, "classOrMemberName"), "vmtarget"))
}

func expandFrameInfo(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m, b := methodOfFrameInfo(t, a.Ref(0)), glue.Fill(t, a.Ref(0))
	b.Text("name", m.Name)
	if t.VM.GetRef(a.Ref(0), "type") == 0 {
		b.Text("type", m.Descriptor)
	}
	return vm.Returning(b.Done())
}

func initTraceElement(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m := methodOfFrameInfo(t, a.Ref(1))
	line := vm.Frame{Method: m}.LineNumber()
	if m.HasBytecode() {
		line = m.Class.File.LineNumber(m.Class.File.Code(m.Member), int(*vm.FieldOf[int32](t.VM, a.Ref(1), "bci")))
	}
	return vm.Returning(describeFrame(t, glue.Fill(t, a.Ref(0)), m, line))
}
