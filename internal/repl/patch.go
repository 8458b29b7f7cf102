package repl

import (
	"fmt"
	"slices"
	"strconv"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/types"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// A loaded class cannot change, but its instances should outlive a change to its methods' bodies. So each method
// starts with
//
//	if (Switch.m3 != null) return Switch.m3.m3(this, arguments);
//
// where Switch is an abstract class made for the purpose. A patch is a subclass of that, in the nest of the original,
// with the new bodies as static methods. Constructors, and code that only a subclass may run, cannot be patched.
const patchSuffix = "$$Patch"

// loadedClasses are the classes of one class snippet, as they were first compiled.
type loadedClasses struct {
	holder      string
	annotations string // their text, whose values are not compared in the class files
	files       []*cf.File
	patches     int
}

func switchName(f *cf.File) string { return f.Name() + patchSuffix }

func slotName(method int) string { return "m" + strconv.Itoa(method) }

// hasSlot reports whether a method can take the test, within the limits of the format.
func hasSlot(f *cf.File, m *cf.Member) bool {
	const longestTest = 1024
	code := f.Code(m)
	return code != nil && m.Name[0] != '<' && len(code.Bytecode) < cf.MaxCodeLength-longestTest &&
		cf.ParameterSlots(m.Descriptor) < cf.MaxParameterSlots-2
}

// asStatic returns a method's descriptor with the receiver, if any, as its first parameter.
func asStatic(f *cf.File, m *cf.Member) string {
	return "(" + when(!m.Access.Has(cf.AccStatic), cf.DescriptorOf(f.Name())) + m.Descriptor[1:]
}

// forward appends a call that passes on the locals from slot on, and returns its result.
func forward(a *cf.Assembler, slot int, descriptor string, invoke cf.Opcode, method uint16) {
	typed := func(base cf.Opcode, kind cf.Kind) cf.Opcode { return base + cf.Opcode(kind.OnStack()-cf.Int) }
	for parameter := range cf.Parameters(descriptor) {
		a.Local(typed(cf.Iload, cf.KindOf(parameter)), slot)
		slot += cf.KindOf(parameter).Slots()
	}
	a.Indexed(invoke, method)
	if result := cf.KindOf(cf.ReturnType(descriptor)); result == cf.Void {
		a.Op(cf.Return)
	} else {
		a.Op(typed(cf.Ireturn, result))
	}
}

// load prepares classes for the engine.
func load(d *draft) (*loadedClasses, engine.Request, error) {
	l := &loadedClasses{holder: d.holder, annotations: d.annotationText()}
	var request engine.Request
	for _, class := range d.classes {
		f, err := cf.Parse(class.Bytes)
		if err != nil {
			return nil, request, err
		}
		l.files = append(l.files, f)
		patchable, err := withTests(f)
		if err != nil {
			return nil, request, err
		}
		switches, err := switchClass(f)
		if err != nil {
			return nil, request, err
		}
		request.Define = append(request.Define, engine.Class{Name: class.Name, Bytes: patchable},
			engine.Class{Name: class.Name + patchSuffix, Bytes: switches})
	}
	return l, request, nil
}

func switchClass(f *cf.File) ([]byte, error) {
	b := cf.NewBuilder(switchName(f), cf.ObjectName)
	b.Access |= cf.AccAbstract | cf.AccSynthetic
	for i := range f.Methods {
		if m := &f.Methods[i]; hasSlot(f, m) {
			b.AddField(cf.AccStatic, slotName(i), cf.DescriptorOf(switchName(f)))
			b.AddMethod(cf.AccAbstract, slotName(i), asStatic(f, m), 0, 0)
		}
	}
	return b.Bytes()
}

func withTests(f *cf.File) ([]byte, error) {
	b := cf.NewBuilderOver(f, f.Name(), f.SuperName())
	b.Access = f.Access
	for _, index := range f.Interfaces {
		b.AddInterface(f.Pool.ClassName(index))
	}
	for _, field := range f.Fields {
		b.AddField(field.Access, field.Name, field.Descriptor, f.Copy(field.Attributes)...)
	}
	for name, body := range f.AllAttributes(f.Attributes) {
		if name != cf.AttrBootstrapMethods {
			b.AddAttribute(name, body)
		}
	}
	for i := range f.Methods {
		m := &f.Methods[i]
		attributes := f.Copy(m.Attributes)
		b.AddMethod(m.Access, m.Name, m.Descriptor, 0, 0).Attributes = attributes
		if !hasSlot(f, m) {
			continue
		}
		var a cf.Assembler
		slot, descriptor := b.Ref(cf.TagFieldref, switchName(f), slotName(i), cf.DescriptorOf(switchName(f))), asStatic(f, m)
		unpatched := a.NewLabel()
		a.Indexed(cf.Getstatic, slot)
		a.Branch(cf.Ifnull, unpatched)
		a.Indexed(cf.Getstatic, slot)
		forward(&a, 0, descriptor, cf.Invokevirtual, b.Ref(cf.TagMethodref, switchName(f), slotName(i), descriptor))
		a.Bind(unpatched)
		test, err := a.Assemble()
		if err != nil {
			return nil, err
		}
		code := slices.IndexFunc(attributes, func(a cf.Attribute) bool { return a.Name == cf.AttrCode })
		attributes[code] = b.CodeWithPrefix(f, f.Code(m), test.Bytecode, 2+cf.ParameterSlots(descriptor))
	}
	return b.Bytes()
}

// patchTo returns what makes the loaded classes behave as a draft's, and whether anything can.
func (l *loadedClasses) patchTo(d *draft, u *types.Universe) (request engine.Request, ok bool) {
	if len(d.classes) != len(l.files) || d.annotationText() != l.annotations {
		return request, false
	}
	l.patches++
	for i, class := range d.classes {
		if !l.patchClass(l.files[i], class, u, &request) {
			return request, false
		}
	}
	return request, true
}

func (l *loadedClasses) patchClass(old *cf.File, class emit.Class, u *types.Universe, request *engine.Request) bool {
	f, err := cf.Parse(class.Bytes)
	if err != nil || shapeOf(f) != shapeOf(old) {
		return false
	}
	suffix := fmt.Sprint(patchSuffix, l.patches)
	b, patched := cf.NewBuilderOver(f, f.Name()+suffix, switchName(f)), false
	for i := range f.Methods {
		m := &f.Methods[i]
		link := engine.Link{From: class.Name + patchSuffix, Field: slotName(i)}
		switch slotted := hasSlot(old, &old.Methods[i]); {
		case slotted && (codeOf(f, m) != codeOf(old, &old.Methods[i]) || linesOf(f, m) != linesOf(old, &old.Methods[i])) && isMovable(f, m, u):
			link.To, patched = class.Name+suffix, true
			addBody(b, f, i, f.Name()+suffix)
		case codeOf(f, m) != codeOf(old, &old.Methods[i]):
			return false
		case !slotted:
			continue
		}
		request.Links = append(request.Links, link)
	}
	if !patched {
		return true
	}
	bytes, err := b.Bytes()
	request.Define = append(request.Define, engine.Class{Name: class.Name + suffix, Bytes: bytes, NestHost: l.holder})
	return err == nil
}

// addBody gives a patch the code of method i, in which `this` is the same local as the first parameter.
func addBody(b *cf.Builder, f *cf.File, i int, patch string) {
	m := &f.Methods[i]
	descriptor := asStatic(f, m)
	code, _ := f.Attribute(m.Attributes, cf.AttrCode)
	name := m.Name + ownSuffix + when(m.Access.Has(cf.AccStatic), ownSuffix) // or two could come to have one descriptor
	b.AddMethod(cf.AccStatic, name, descriptor, 0, 0).Attributes = []cf.Attribute{{Name: cf.AttrCode, Body: code}}
	slots := cf.ParameterSlots(descriptor)
	forward(&b.AddMethod(0, slotName(i), descriptor, 2+slots, 1+slots).Assembler, 1, descriptor,
		cf.Invokestatic, b.Ref(cf.TagMethodref, patch, name, descriptor))
}
