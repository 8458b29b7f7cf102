package lang

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classfile/nullmsg"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

const traceElement = "java/lang/StackTraceElement"

func fillInStackTrace(t *vm.Thread, a vm.Args) (vm.Value, error) {
	err := t.FillInStackTrace(t.Hold(a.Ref(0)))
	if err != nil && t.Is(err, vm.OutOfMemoryError) { // the throwable matters more than its trace
		t.Pending, err = 0, nil
	}
	return a.Value(0), err
}

// VisibleFrames returns the innermost frames that a stack trace shows, of a thread that stands still.
func VisibleFrames(t *vm.Thread, limit int) (frames []vm.Frame) {
	for frame := range t.Frames() {
		if len(frames) == limit {
			break
		}
		if !frame.Method.IsHidden() {
			frames = append(frames, frame)
		}
	}
	return frames
}

// NewTrace makes a StackTraceElement[].
func NewTrace(t *vm.Thread, frames []vm.Frame) (heap.Ref, error) {
	t.HoldClasses(frames)
	return glue.NewArray(t, traceElement, frames, func(frame vm.Frame) (heap.Ref, error) {
		return describeFrame(t, glue.Build(t, traceElement), frame.Method, frame.LineNumber())
	})
}

// describeFrame fills in a StackTraceElement.
func describeFrame(t *vm.Thread, b glue.Builder, m *vm.Method, line int) (heap.Ref, error) {
	c := m.Class
	b.Class("declaringClassObject", c)
	b.Make("declaringClass", func() (heap.Ref, error) { return className(t, c) })
	b.Text("methodName", m.Name)
	b.Text("fileName", c.File.SourceFile())
	b.Int("lineNumber", line)
	if loader := t.VM.LoaderObject(c.Loader); loader != 0 {
		b.Set("classLoaderName", classfile.Reference, vm.Object(t.VM.GetRef(loader, "name")))
	}
	if module := c.Module(); module != nil {
		b.Text("moduleName", classfile.FromGoString(t.VM.ModuleName(module)))
		b.Text("moduleVersion", classfile.FromGoString(t.VM.ModuleVersion(module)))
	}
	return b.Done()
}

func initTraceElements(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 || a.Ref(1) == 0 {
		return 0, vm.NullPointer()
	}
	frames := t.VM.Backtrace(a.Ref(1))
	if len(frames) != t.Length(a.Ref(0)) {
		return 0, &vm.Exception{Class: "java/lang/IndexOutOfBoundsException"}
	}
	for i, frame := range frames {
		element := heap.Elements[heap.Ref](t.Space, a.Ref(0))[i]
		if _, err := describeFrame(t, glue.Fill(t, element), frame.Method, frame.LineNumber()); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// classFileBCI returns where a frame is in its method as the class file has it, or zero in a native method.
func classFileBCI(frame vm.Frame) int {
	if !frame.Method.HasBytecode() {
		return 0
	}
	return frame.Method.Body().Origins.Of(frame.BCI)
}

func explainNullPointer(t *vm.Thread, a vm.Args) (vm.Value, error) {
	site, ok := t.VM.ThrowSite(a.Ref(0))
	if !ok || !site.Method.HasBytecode() {
		return 0, nil
	}
	message := nullmsg.Message(site.Method.Class.File, site.Method.Member, classFileBCI(site))
	if message == "" {
		return 0, nil
	}
	return vm.Returning(t.NewModifiedString(message))
}
