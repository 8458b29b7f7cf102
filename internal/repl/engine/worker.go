package engine

import (
	"errors"
	"fmt"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// maxCauses bounds a chain of causes, which can be a circle.
const maxCauses = 32

// worker is the Java thread that runs snippets. Their classes join the application's class loader.
type worker struct {
	thread *vm.Thread
	jobs   chan job
	loader *vm.Loader
}

// imitate gives the worker's thread the group, name and class loader of another.
func (w *worker) imitate(model *vm.Thread) error {
	t := w.thread
	group := t.Hold(t.VM.GetRef(t.VM.GetRef(model.Object, "holder"), "group"))
	defer group.Release()
	err := t.Attach(group, t.Hold(t.VM.GetRef(model.Object, "name")))
	if err == nil {
		t.VM.SetRef(t.Object, "contextClassLoader", t.VM.GetRef(model.Object, "contextClassLoader"))
	}
	return err
}

// work returns only if it fails.
func (w *worker) work() error {
	t := w.thread
	loader, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	if w.loader, err = t.VM.LoaderOf(loader.Ref()); err != nil {
		return err
	}
	for {
		var j job
		if t.Blocking(func() { j = <-w.jobs }); j.Request == nil {
			_, _ = t.CallStatic("java/lang/Shutdown", "shutdown", "()V") // it catches what hooks throw
			t.Halt(0)
		}
		j.reply <- w.do(j)
	}
}

func (w *worker) do(j job) (reply Reply) {
	t := w.thread
	defer t.Hold(0).Release()
	if err := w.install(j.Request); err != nil {
		return Reply{Thrown: w.describe(err)}
	}
	stopped := t.Stoppable(j.ctx, func() (err error) {
		if reply.Value, err = w.evaluate(j.Request); err != nil {
			reply.Thrown = w.describe(err)
		}
		w.flush()
		return nil
	})
	if stopped != nil {
		return Reply{Stopped: true}
	}
	return reply
}

// flush makes what a snippet has printed come before the REPL's feedback.
func (w *worker) flush() {
	t := w.thread
	system, err := t.BootClass("java/lang/System")
	if err == nil {
		_, err = t.CallVirtual("flush", "()V", vm.Object(*vm.StaticField[heap.Ref](system, "out")))
	}
	if err != nil {
		t.Catch(err) // System.out is whatever the snippets have made it
	}
}

func (w *worker) class(name string) (*vm.Class, error) {
	c, err := w.thread.VM.LoadClass(w.thread, w.loader, classfile.FromGoString(name))
	if err != nil {
		return nil, err
	}
	return c, w.thread.Initialize(c)
}

func (w *worker) install(r *Request) error {
	waiting := map[string]Class{}
	for _, class := range r.Define {
		waiting[classfile.FromGoString(class.Name)] = class
	}
	for _, class := range r.Define {
		if err := w.define(classfile.FromGoString(class.Name), waiting); err != nil {
			return err
		}
	}
	for _, link := range r.Links {
		if err := w.link(link); err != nil {
			return err
		}
	}
	return nil
}

// define defines a class if it is waiting, after its supertypes.
func (w *worker) define(name string, waiting map[string]Class) error {
	class, ok := waiting[name]
	if !ok {
		return nil
	}
	delete(waiting, name)
	file, err := classfile.Parse(class.Bytes)
	if err != nil {
		return err
	}
	for _, super := range append(file.Interfaces, file.SuperClass) {
		if err := w.define(file.Pool.ClassName(super), waiting); err != nil {
			return err
		}
	}
	definition := vm.Definition{Loader: w.loader, Name: name, Bytes: class.Bytes, Source: "repl"}
	if class.NestHost != "" {
		definition.NestHost = w.thread.VM.FindLoaded(w.loader, class.NestHost)
	}
	_, err = w.thread.DefineClass(definition)
	return err
}

func (w *worker) link(link Link) error {
	from, err := w.class(link.From)
	if err != nil {
		return err
	}
	var instance heap.Ref
	if link.To != "" {
		to, err := w.class(link.To)
		if err != nil {
			return err
		}
		if instance, err = w.thread.New(to); err != nil { // it has no state to construct
			return err
		}
	}
	w.thread.VM.StoreValue(from.Mirror, from.DeclaredField(link.Field).Offset, classfile.Reference, vm.Object(instance))
	return nil
}

func (w *worker) evaluate(r *Request) (text string, err error) {
	t := w.thread
	value := t.Hold(0)
	if r.Run != "" {
		c, err := w.class(r.Run)
		if err != nil {
			return "", err
		}
		result, err := t.Invoke(c.DeclaredMethod(RunMethod, "()Ljava/lang/Object;"), nil)
		if err != nil {
			return "", err
		}
		value.Set(result.Ref())
	}
	if holder := r.Store + r.Load; holder != "" {
		c, err := w.class(holder)
		if err != nil {
			return "", err
		}
		field := &c.Fields()[0]
		if r.Store != "" {
			if err := w.store(field, value); err != nil {
				return "", err
			}
		}
		boxed, err := t.Box(field.Kind, t.VM.LoadValue(c.Mirror, field.Offset, field.Kind))
		if err != nil {
			return "", err
		}
		value.Set(boxed)
	}
	if !r.Show {
		return "", nil
	}
	f := formatter{t: t}
	err = f.value(value.Ref())
	return f.String(), err
}

func (w *worker) store(field *vm.Field, value vm.Handle) error {
	t := w.thread
	stored, kind := t.VM.Unbox(value.Ref())
	if field.Kind == classfile.Reference && value.Ref() != 0 {
		wanted, err := t.VM.LoadType(t, w.loader, field.Descriptor)
		if err != nil {
			return err
		}
		if !wanted.IsInstance(value.Ref()) {
			return vm.BadCast(t.ClassOf(value.Ref()), wanted)
		}
		stored = value.Value()
	} else if value.Ref() != 0 && kind != field.Kind {
		return fmt.Errorf("a %s cannot be stored in a %s", kind, field.Kind)
	}
	t.VM.StoreValue(field.Class.Mirror, field.Offset, field.Kind, stored)
	return nil
}

// describe catches err.
func (w *worker) describe(err error) (chain []Throwable) {
	t := w.thread
	thrown := t.Hold(t.Catch(err))
	// ask calls a method that the exception's class may have overridden, with one that throws.
	ask := func(name, descriptor string) heap.Ref {
		answer, err := t.CallVirtual(name, descriptor, thrown.Value())
		if errors.Is(err, vm.ErrThrown) {
			t.Catch(err)
			return 0
		}
		return answer.Ref()
	}
	for ; thrown.Ref() != 0 && len(chain) < maxCauses; thrown.Set(ask("getCause", "()Ljava/lang/Throwable;")) {
		d := Throwable{Class: t.ClassOf(thrown.Ref()).String()}
		for _, frame := range t.VM.Backtrace(t.VM.GetRef(thrown.Ref(), "backtrace")) {
			c := frame.Method.Class
			d.Frames = append(d.Frames, Frame{
				Class: classfile.ToGoString(c.Name), Method: classfile.ToGoString(frame.Method.Name),
				File: classfile.ToGoString(c.File.SourceFile()), Line: frame.LineNumber(),
			})
		}
		if message := ask("getMessage", "()Ljava/lang/String;"); message != 0 {
			d.Message = new(t.VM.GoString(message))
		}
		chain = append(chain, d)
	}
	return chain
}
