package image

import (
	"bytes"
	_ "embed" // for libraryAccount
	"errors"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/interp"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/vm"
)

// libraryAccount tells of the parts of the class library that most programs use.
//
//go:generate go run ./train library.account
//go:embed library.account
var libraryAccount string

// LibraryAccount returns a copy of the committed account of the class library.
func LibraryAccount() (*account.Account, error) { return account.Decode([]byte(libraryAccount)) }

// layering adds what some accounts tell of to a VM that is being dumped.
type layering struct {
	t           *vm.Thread
	layer       *vm.Layer
	interpreter *interp.Interpreter
	compiler    *jit.Saver // nil for a processor that has no back end

	// loaders holds those of the latest account. Any other has ceased to be part of the program.
	loaders map[account.Loader]bool
	classes ordered[*vm.Class]
	methods ordered[*vm.Method]
}

// ordered is a set that keeps the order of its members, on which an image depends.
type ordered[T comparable] struct {
	list []T
	has  map[T]bool
}

func (o *ordered[T]) add(item T) (isNew bool) {
	if o.has[item] {
		return false
	} else if o.has == nil {
		o.has = map[T]bool{}
	}
	o.list, o.has[item] = append(o.list, item), true
	return true
}

// reading is what the indices of one account mean in this VM. It has nil for what is not there.
type reading struct {
	*account.Account
	classes []*vm.Class
	methods []*vm.Method
}

// Class implements profile.Meanings.
func (r *reading) Class(i account.ClassIndex) *vm.Class { return r.classes[i] }

// Method implements profile.Meanings.
func (r *reading) Method(i account.MethodIndex) *vm.Method { return r.methods[i] }

// addLayer prepares the VM for what a plan's accounts tell of, and the library's own. Where they disagree on a class, the
// first is right. It returns one account of it all. No Java may run afterwards.
func addLayer(t *vm.Thread, p plan, varying []*vm.Field) (merged *account.Account, err error) {
	library := p.library
	if library == nil {
		if library, err = LibraryAccount(); err != nil {
			return nil, err
		}
	}
	l := &layering{t: t, interpreter: interp.New(), loaders: map[account.Loader]bool{}}
	if l.layer, err = t.OpenLayer(varying); err != nil {
		return nil, err
	}
	if l.compiler, err = jit.NewSaver(t, p.target); err == nil {
		defer func() { err = errors.Join(err, l.compiler.Close()) }()
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}

	var readings []*reading
	for _, a := range append(slices.Clip(p.accounts), library) {
		readings = append(readings, l.load(a, readings == nil))
		for i := 0; p.gathers && len(readings) == 1 && i < len(l.classes.list); i++ {
			if err := l.layer.Gather(l.classes.list[i]); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range l.classes.list {
		l.link(c)
	}
	for _, r := range readings {
		l.derive(r)
		l.learn(r)
	}
	if err := t.SettleReferences(); err != nil {
		return nil, err
	}
	return l.finish()
}

// load defines the classes that have names. A failure only leaves a class for each run to define.
func (l *layering) load(a *account.Account, isLatest bool) *reading {
	r := &reading{Account: a, classes: make([]*vm.Class, len(a.Classes)), methods: make([]*vm.Method, len(a.Methods))}
	for _, told := range a.Classes {
		l.loaders[told.Loader] = l.loaders[told.Loader] || isLatest
	}
	wanted := func(loader account.Loader) bool { return loader < account.FirstCustomLoader || l.loaders[loader] }
	for i := range a.Classes {
		told := &a.Classes[i]
		if told.Origin > account.FromBytes || !wanted(told.Loader) || len(l.classes.list) >= mostClasses {
			continue
		}
		c := l.define(told)
		if l.t.Pending = 0; c == nil {
			continue
		}
		r.classes[i] = c
		l.classes.add(c)
		for _, loader := range told.Initiators {
			if wanted(loader) {
				_ = l.layer.Introduce(vm.LoaderNumber(loader), c) // without that, its references are resolved in each run
			}
		}
	}
	return r
}

func (l *layering) define(told *account.Class) (c *vm.Class) {
	number, data := vm.LoaderNumber(told.Loader), told.Bytes
	if number == vm.BootNumber {
		c, _ = l.t.FindBootClass(told.Name)
		return c
	}
	if told.Origin == account.FromJDK {
		data, _, _ = l.t.VM.Library.BootClass(told.Module, told.Name)
	}
	if c = l.layer.Find(number, told.Name); c == nil && data != nil {
		c, _ = l.layer.Define(number, told.Name, data)
	}
	if c == nil || c.Loader.Number != number || !bytes.Equal(c.File.Bytes, data) {
		return nil
	}
	return c
}

func (l *layering) link(c *vm.Class) {
	if l.t.Link(c) == nil && l.t.InitializeQuietly(c) == nil {
		l.layer.Resolve(c)
	}
	l.t.Pending = 0
}

// derive finds or makes the classes that come from others.
func (l *layering) derive(r *reading) {
	for i := range r.Classes {
		var c *vm.Class
		switch told := &r.Classes[i]; {
		case told.Origin == account.Primitive && len(told.Name) == 1 && classfile.KindOf(told.Name) != classfile.Reference:
			c = l.t.VM.Primitive(classfile.KindOf(told.Name))
		case told.Origin <= account.Primitive || r.classes[told.Of] == nil:
		case told.Origin == account.ArrayOf:
			c, _ = r.classes[told.Of].ArrayClass()
		default:
			if m := withCode(r.classes[told.Of], told.Site.Name, told.Site.Descriptor); m != nil {
				c, _ = l.layer.LinkAdapter(m, int(told.Site.BCI))
			}
		}
		if l.t.Pending = 0; c == nil {
			continue
		}
		if r.classes[i] = c; l.classes.add(c) && c.File != nil {
			l.link(c)
		}
	}
}

// withCode returns a method that has bytecode in a linked class, or nil.
func withCode(c *vm.Class, name, descriptor string) *vm.Method {
	if m := c.DeclaredMethod(name, descriptor); m != nil && m.HasBytecode() && c.State() >= vm.Linked {
		return m
	}
	return nil
}

// learn takes in what an account says of methods, and answers the questions that were asked of classes.
func (l *layering) learn(r *reading) {
	for i, told := range r.Methods {
		if c := r.classes[told.Class]; c != nil {
			r.methods[i] = c.DeclaredMethod(told.Name, told.Descriptor)
		}
	}
	for i, m := range r.methods {
		told := &r.Methods[i]
		if m == nil || told.Heat == account.Named || withCode(m.Class, m.Name, m.Descriptor) == nil ||
			len(m.Body().Bytecode) != int(told.Length) || l.interpreter.Translate(m) != nil {
			continue
		}
		if l.methods.add(m) {
			m.ForgetCalls()
		}
		if told.Heat >= account.Warm && l.compiler != nil {
			l.compiler.Learn(m, told, r)
		}
	}
	for i, c := range r.classes {
		if c != nil {
			r.answer(c, &r.Classes[i])
			l.intern(c, r.Classes[i].Strings)
		}
	}
}

// intern resolves string literals of the JDK. A program's own must wait: intern() can tell when they are resolved.
func (l *layering) intern(c *vm.Class, entries []uint32) {
	for _, entry := range entries {
		if index := uint16(entry); c.Flags&vm.InImage != 0 && c.File.Pool.Tag(index) == classfile.TagString {
			_, _ = c.ResolveObject(l.t, index) // with no room, each run does it
		}
	}
}

func (r *reading) answer(c *vm.Class, told *account.Class) {
	if told.Reentered {
		c.Flags |= vm.Reentered
	}
	for _, i := range told.Tested {
		if other := r.classes[i]; other != nil {
			c.IsSubtypeOf(other)
		}
	}
	for _, i := range told.Dispatched {
		if m := r.methods[i]; m != nil && m.Class.IsInterface() {
			_, _ = c.SelectInterface(m) // a failure is not remembered
		}
	}
}

func (l *layering) finish() (*account.Account, error) {
	teller := newTeller(l.t.VM)
	if l.compiler != nil {
		teller.compiler = l.compiler.Compiler
	}
	merged := teller.tell(l.classes.list, l.methods.list)
	if l.compiler != nil {
		l.compiler.CompileAll()
		if err := l.compiler.Finish(l.layer.Constants); err != nil {
			return nil, err
		}
	}
	if err := l.layer.Close(); err != nil {
		return nil, err
	}
	for _, m := range l.methods.list {
		if err := l.interpreter.Prelink(l.t, m); err != nil {
			return nil, err
		}
	}
	return merged, nil
}
