package emit

import (
	"path/filepath"
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// classWriter writes one class file.
type classWriter struct {
	*unit
	class *types.Class
	pos   syntax.Pos
	pool  *cf.Builder

	descriptors map[*types.ClassType]string
	nested      []*types.Class // those mentioned so far, each after its outer class
	bootstraps  map[string]uint16

	functions    map[syntax.Node]*function // code that is written twice, as in a finally block, shares them
	lambdaCounts map[string]int
	serializable []*function
	asserts      bool
}

// releaseToMajor is what a class file's major version exceeds its release by.
const releaseToMajor = 44

func (f *unit) newClassWriter(c *types.Class, pos syntax.Pos) *classWriter {
	super := ""
	if c.Super != nil {
		super = cf.FromGoString(c.Super.Class().Name)
	}
	w := &classWriter{
		unit: f, class: c, pos: pos, pool: cf.NewBuilder(cf.FromGoString(c.Name), super),
		descriptors: map[*types.ClassType]string{}, bootstraps: map[string]uint16{},
		functions: map[syntax.Node]*function{}, lambdaCounts: map[string]int{},
	}
	w.pool.Major = uint16(f.Release + releaseToMajor)
	w.pool.Access = cf.AccessFlags(c.Flags) &^ (cf.AccPrivate | cf.AccProtected | cf.AccStatic | cf.AccStrict)
	if c.Flags.Has(types.Protected) {
		w.pool.Access |= cf.AccPublic
	}
	if !c.Flags.Has(types.Interface) {
		w.pool.Access |= cf.AccSuper
	}
	w.descriptor(c.Raw())
	for _, super := range c.Supertypes() {
		if name := w.className(super); super != c.Super {
			w.pool.AddInterface(name)
		}
	}
	return w
}

// writeClass writes all of a class but what other classes may yet ask of it.
func (f *unit) writeClass(c *types.Class) *classWriter {
	w := f.newClassWriter(c, c.Decl.Pos)
	for _, v := range c.Fields() {
		w.writeField(v)
	}
	for _, m := range c.Methods() {
		w.writeMethod(m)
	}
	for _, b := range lower.Bridges(f.u, c) {
		w.writeBridge(b)
	}
	w.writeStaticInitializer()
	w.writeDeserializer()
	for i := range f.plan.Captures(c) {
		w.checkCaptureName(c, i)
		field := w.captureField(c, i)
		w.pool.AddField(cf.AccFinal|cf.AccSynthetic, field.Name, field.Descriptor)
	}
	if w.keepsOuter() {
		field := w.outerField(c)
		w.pool.AddField(cf.AccFinal|cf.AccSynthetic, field.Name, field.Descriptor)
	}
	w.addAttributes(w.declarationAttributes(c.Signature(), c.Flags, c.Annotations))
	if c.Flags.Has(types.Record) {
		w.addRecordAttribute()
	}
	if c.Flags.Has(types.Sealed) && f.Release >= 17 {
		permitted := make([]*types.Class, len(c.Permitted))
		for i, t := range c.Permitted {
			permitted[i] = t.Class()
		}
		w.addClassList(cf.AttrPermittedSubclasses, permitted)
	}
	return w
}

// keepsOuter follows javac, which since 18 drops an unused enclosing instance, unless that would change a serial form.
func (w *classWriter) keepsOuter() bool {
	return w.class.HasOuterInstance && (w.plan.UsesOuter(w.class) || w.Release < 18 || w.class.IsSubclass(w.u.Serializable.Class()))
}

// synthesize declares a class that has no source of its own.
func (f *unit) synthesize(name string, p *types.Package, flags types.Flags) *types.Class {
	c := f.u.NewLocal(name, p)
	c.Flags, c.Super = flags|types.Synthetic, f.u.Object
	return c
}

func (f *unit) writePackageInfo(decl *syntax.PackageDecl) {
	p := f.u.Package(internalName(decl.Name))
	w := f.newClassWriter(f.synthesize(p.Qualify("package-info"), p, types.Interface|types.Abstract), decl.Pos)
	w.addAttributes(w.declarationAttributes("", 0, f.info.PackageAnnotations))
	w.finish()
}

func (w *classWriter) addAttributes(attributes []cf.Attribute) {
	for _, a := range attributes {
		w.pool.AddAttribute(a.Name, a.Body)
	}
}

func (w *classWriter) writeField(v *types.Var) {
	attributes := w.declarationAttributes(types.Signature(v.Type), v.Flags, v.Annotations)
	attributes = append(attributes, w.fieldTypeAnnotations(v)...)
	if v.Const != nil {
		attributes = append(attributes, cf.Attribute{Name: cf.AttrConstantValue, Body: cf.U2(w.constantEntry(v.Const))})
	}
	w.pool.AddField(cf.AccessFlags(v.Flags), cf.FromGoString(v.Name), w.descriptor(v.Type), attributes...)
}

func (w *classWriter) constantEntry(value types.Constant) uint16 {
	switch value := value.(type) {
	case bool:
		return w.pool.Int(boolToInt(value))
	case int32:
		return w.pool.Int(value)
	case int64:
		return w.pool.Long(value)
	case float32:
		return w.pool.Float(value)
	case float64:
		return w.pool.Double(value)
	}
	return w.pool.StringValue(value.(string))
}

func boolToInt(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func (w *classWriter) addRecordAttribute() {
	body := cf.U2(uint16(len(w.class.Components())))
	for i, v := range w.class.Components() {
		attributes := w.declarationAttributes(types.Signature(v.Type), 0, w.class.ComponentAnnotations[i])
		attributes = append(attributes, w.fieldTypeAnnotations(v)...)
		body = append(body, cf.U2(w.utf8(v.Name), w.pool.Utf8(w.descriptor(v.Type)), uint16(len(attributes)))...)
		for _, a := range attributes {
			size := len(a.Body)
			body = slices.Concat(body, cf.U2(w.pool.Utf8(a.Name), uint16(size>>16), uint16(size)), a.Body)
		}
	}
	w.pool.AddAttribute(cf.AttrRecord, body)
}

func (w *classWriter) addClassList(attribute string, classes []*types.Class) {
	if len(classes) == 0 {
		return
	}
	entries := []uint16{uint16(len(classes))}
	for _, c := range classes {
		entries = append(entries, w.classEntry(c))
	}
	w.pool.AddAttribute(attribute, cf.U2(entries...))
}

// finish adds the attributes that say where the class stands among others, and delivers it.
func (w *classWriter) finish() {
	c := w.class
	if w.Source {
		w.pool.AddAttribute(cf.AttrSourceFile, cf.U2(w.utf8(filepath.Base(w.info.File.Source.Name))))
	}
	if c.Nesting >= types.Local {
		var method uint16
		if m := c.EnclosingMethod; m != nil {
			method = w.pool.NameAndType(cf.FromGoString(m.Name), w.descriptorOf(m))
		}
		w.pool.AddAttribute(cf.AttrEnclosingMethod, cf.U2(w.classEntry(c.Outer), method))
	}
	// javac lists member classes last first, and reflection shows that order.
	for _, member := range slices.Backward(c.Nested) {
		w.descriptor(member.Raw())
	}
	if c.Outer == nil {
		if members := w.nestMembers(); w.hasNestmates() {
			w.addClassList(cf.AttrNestMembers, members)
		}
	} else if w.hasNestmates() {
		w.pool.AddAttribute(cf.AttrNestHost, cf.U2(w.classEntry(c.Outermost())))
	}
	w.addInnerClasses()
	bytes, err := w.pool.Bytes()
	if err != nil {
		w.diags.Errorf(w.pos, "too many constants")
	}
	w.classes = append(w.classes, Class{c.Name, bytes})
}

func (w *classWriter) nestMembers() []*types.Class {
	members := w.nests[w.class]
	if h := w.helpers[w.class]; h != nil {
		w.writeHelper(h)
		members = append(members, h.class)
	}
	return members
}

// addInnerClasses describes every nested class that the file mentions (JVMS 4.7.6).
func (w *classWriter) addInnerClasses() {
	if w.nested == nil {
		return
	}
	entries := []uint16{uint16(len(w.nested))}
	for _, c := range w.nested {
		var outer, name uint16
		if c.Nesting == types.Member {
			outer = w.classEntry(c.Outer)
		}
		if c.Nesting != types.Anonymous {
			name = w.utf8(c.Simple)
		}
		entries = append(entries, w.classEntry(c), outer, name, uint16(c.Flags&^types.Strictfp))
	}
	w.pool.AddAttribute(cf.AttrInnerClasses, cf.U2(entries...))
}
