package emit

import (
	"cmp"
	"errors"
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// generator writes the code of one method.
type generator struct {
	*classWriter
	origin
	code   *bytecode.Code
	result types.Type // what its return statements convert to
	early  bool       // `this` is not yet constructed, or not there at all (JLS 8.8.7.1)

	locals    map[*types.Var]bytecode.Local
	hoisted   map[*types.Var]bool // pattern variables that are declared and not yet matched
	exits     []*exit
	annotated annotatedCode
	leading   []bytecode.Local // in a constructor, the parameters of lower.Plan.Leading
}

// method is a method that is about to be written.
type method struct {
	flags      cf.AccessFlags
	name       string
	descriptor string
	pos        syntax.Pos
	attributes []cf.Attribute
}

// generate runs body, which declares the parameters after `this` and enters the code, and returns the Code attribute.
func (w *classWriter) generate(m method, body func(*generator)) cf.Attribute {
	for far := false; ; far = true {
		g := &generator{classWriter: w, origin: origin{name: m.name}, result: types.Void, locals: map[*types.Var]bytecode.Local{}}
		g.code = bytecode.New(w.pool, w.descriptor(w.class.Raw()), far)
		g.early = m.name == constructor || m.flags&cf.AccStatic != 0
		if this := w.plan.This; m.name == constructor {
			g.declareAs(this(w.class), bytecode.UninitializedThis)
		} else if !g.early {
			g.declare(this(w.class))
		}
		g.at(m.pos)
		body(g)
		g.code.Close(0)
		code, err := g.code.Finish(g.codeTypeAnnotations())
		switch {
		case errors.Is(err, cf.ErrBranchTooFar) && !far:
			continue
		case errors.Is(err, cf.ErrCodeTooLarge):
			w.diags.Errorf(m.pos, "code too large")
		case err != nil:
			w.diags.Errorf(m.pos, "%v", err)
		}
		return code
	}
}

// add adds a method, which has no code if body is nil.
func (w *classWriter) add(m method, body func(*generator)) {
	if body != nil {
		m.attributes = append(m.attributes, w.generate(m, body))
	}
	slots := cf.ParameterSlots(m.descriptor)
	if slots > math.MaxUint8 || slots == math.MaxUint8 && m.flags&cf.AccStatic == 0 {
		w.diags.Errorf(m.pos, "too many parameters")
	}
	w.pool.AddMethod(m.flags, cf.FromGoString(m.name), m.descriptor, 0, 0).Attributes = m.attributes
}

// addSynthetic adds a method whose parameters have no variables, and hands them to body.
func (w *classWriter) addSynthetic(flags cf.AccessFlags, name, descriptor string, body func(*generator, []bytecode.Local)) {
	w.add(method{flags: flags | cf.AccSynthetic, name: name, descriptor: descriptor, pos: w.pos}, func(g *generator) {
		body(g, g.enterWith(descriptor))
	})
}

func (g *generator) enterWith(descriptor string) (params []bytecode.Local) {
	for t := range cf.Parameters(descriptor) {
		params = append(params, g.code.Declare(t))
	}
	g.code.Enter()
	return params
}

// at attributes the following instructions to the line of pos.
func (g *generator) at(pos syntax.Pos) {
	if g.Lines {
		g.code.Line(g.info.File.Source.Line(pos))
	}
}

func (g *generator) declare(v *types.Var) bytecode.Local { return g.declareAs(v, g.descriptor(v.Type)) }

func (g *generator) declareAs(v *types.Var, t string) bytecode.Local {
	l := g.code.Declare(t)
	g.locals[v] = l
	var described *bytecode.Variable
	if g.Vars && v.Name != "_" && (l == 0 || !g.plan.IsThis(v)) {
		described = &bytecode.Variable{
			Name: cf.FromGoString(v.Name), Descriptor: g.descriptor(v.Type), Signature: cf.FromGoString(types.Signature(v.Type)),
		}
	}
	if hasAnnotatedType(v) {
		described = cmp.Or(described, new(bytecode.Variable))
		g.annotated.variables = append(g.annotated.variables, annotatedVariable{v, described})
	}
	g.code.Describe(l, described)
	return l
}

// declareAll declares parameters, among which may be copies of another method's variables.
func (g *generator) declareAll(vars []*types.Var) {
	for _, v := range vars {
		g.declare(v)
	}
	g.annotated.variables = nil
}

// copyParameters makes an anonymous class's constructor look like the one that it calls, as javac does.
func (w *classWriter) copyParameters(m *types.Method) {
	super := m.SuperConstructor.Method
	m.Flags |= super.Flags & types.Varargs
	if !w.Parameters && !w.Vars || len(super.Params) != len(m.ParamVars) {
		return
	}
	for i, name := range super.ParameterNames() {
		if m.ParamVars[i].Name = name; super.ParamVars != nil {
			m.ParamVars[i].Flags |= super.ParamVars[i].Flags & types.Final
		}
	}
}

func (w *classWriter) writeMethod(m *types.Method) {
	if m.Implicit == types.AnonymousConstructor {
		w.copyParameters(m)
	}
	out := method{cf.AccessFlags(m.Flags), m.Name, w.descriptorOf(m), w.pos, w.methodAttributes(m)}
	out.attributes = append(out.attributes, w.methodTypeAnnotations(m)...)
	if w.Release >= 17 { // JEP 306
		out.flags &^= cf.AccStrict
	} else if w.class.Flags.Has(types.Strictfp) && !m.Flags.Has(types.Abstract) {
		out.flags |= cf.AccStrict
	}
	if m.Decl != nil {
		out.pos = m.Decl.Pos
	}
	switch {
	case m.IsConstructor():
		w.add(out, func(g *generator) { g.constructorBody(m) })
	case m.Decl != nil && m.Decl.Body == nil:
		w.add(out, nil)
	default:
		w.add(out, func(g *generator) {
			g.method, g.result = m, m.Result
			g.declareAll(m.ParamVars)
			g.code.Enter()
			if m.Decl == nil {
				g.implicitBody(m)
			} else {
				g.body(m.Decl.Body)
			}
		})
	}
}

// body writes the block of a method or a lambda.
func (g *generator) body(b *syntax.Block) {
	g.statements(b.Stmts)
	g.at(b.End - 1)
	if g.result == types.Void {
		g.code.Return("V")
	} else if g.code.Alive() {
		panic("control reaches the end of a method that has a result")
	}
}

func (w *classWriter) methodAttributes(m *types.Method) []cf.Attribute {
	signature := m.Signature()
	if m.IsConstructor() {
		if m.Implicit == types.AnonymousConstructor {
			signature = ""
		} else if signature == "" && (lower.IsEnum(m.Owner) || w.plan.Captures(m.Owner) != nil) {
			signature = m.Descriptor() // tells reflection which parameters were written
		}
	}
	out := w.declarationAttributes(signature, m.Flags, m.Annotations)
	if len(m.Throws) > 0 {
		entries := []uint16{uint16(len(m.Throws))}
		for _, t := range m.Throws {
			entries = append(entries, w.pool.Class(w.className(t)))
		}
		out = append(out, cf.Attribute{Name: cf.AttrExceptions, Body: cf.U2(entries...)})
	}
	if m.DefaultValue != nil {
		out = append(out, cf.Attribute{Name: cf.AttrAnnotationDefault, Body: w.appendElementValue(nil, m.Result, m.DefaultValue)})
	}
	out = w.parameterAnnotations(out, cf.AttrRuntimeVisibleParameterAnnotations, types.RetainRuntime, m.ParamVars)
	out = w.parameterAnnotations(out, cf.AttrRuntimeInvisibleParameterAnnotations, types.RetainClass, m.ParamVars)
	return w.methodParameters(out, m)
}

// methodParameters appends the attribute if it was asked for, or if reflection needs it to tell a record's
// components or the parameters that were not written (JLS 13.1).
func (w *classWriter) methodParameters(out []cf.Attribute, m *types.Method) []cf.Attribute {
	c := m.Owner
	named := w.Parameters || m.Flags.Has(types.Canonical)
	bridge := m.Flags.Has(types.Synthetic)
	if !named && !bridge && m.Implicit != types.EnumValueOf && (!m.IsConstructor() || !c.HasOuterInstance && !lower.IsEnum(c)) {
		return out
	}
	body := []byte{0}
	add := func(name string, flags cf.AccessFlags) {
		var index uint16
		if named {
			index = w.utf8(name)
		}
		body[0]++
		body = append(body, cf.U2(index, uint16(flags))...)
	}
	switch {
	case !m.IsConstructor():
	case lower.IsEnum(c):
		add("$enum$name", cf.AccSynthetic)
		add("$enum$ordinal", cf.AccSynthetic)
	case c.HasOuterInstance && c.Flags.Has(types.Private):
		add(w.outerField(c).Name, cf.AccFinal|cf.AccSynthetic)
	case c.HasOuterInstance:
		add(w.outerField(c).Name, cf.AccFinal|cf.AccMandated)
	}
	if m.IsConstructor() && w.plan.IsQualified(c) {
		add("x0", 0)
	}
	for _, v := range m.ParamVars {
		flags := cf.AccessFlags(v.Flags&types.Final | m.Flags&types.Synthetic)
		if m.Implicit == types.EnumValueOf || m.Decl != nil && m.Decl.Compact {
			flags = cf.AccMandated
		}
		add(v.Name, flags)
	}
	if m.IsConstructor() {
		for _, v := range w.plan.Captures(c) {
			add("val$"+v.Name, cf.AccFinal|cf.AccSynthetic)
		}
	}
	if body[0] == 0 {
		return out
	}
	return append(out, cf.Attribute{Name: cf.AttrMethodParameters, Body: body})
}

func (w *classWriter) writeBridge(b lower.Bridge) {
	from, to := b.Overridden, b.Target
	flags := cf.AccessFlags(to.Flags&(types.AccessMask|from.Flags&types.Varargs)) | cf.AccBridge | cf.AccSynthetic
	// Annotations carry over from the target, as with javac.
	shown := *to
	shown.MethodType, shown.DefaultValue = from.Erased(), nil
	shown.Flags = to.Flags&^types.Deprecated | types.Synthetic
	w.add(method{flags, to.Name, w.descriptorOf(from), w.pos, w.methodAttributes(&shown)}, func(g *generator) {
		params := g.enterWith(w.descriptorOf(from))
		g.code.Load(0)
		for i, param := range params {
			g.code.Load(param)
			g.cast(types.Erasure(from.Params[i]), to.Params[i])
		}
		if to.Owner == w.class {
			g.code.Invoke(cf.Invokevirtual, w.own(to.Name, w.descriptorOf(to)))
		} else {
			g.code.Invoke(cf.Invokespecial, w.member(w.class.Super, to.Name, w.descriptorOf(to)))
		}
		g.cast(types.Erasure(to.Result), from.Result)
		g.code.Return(w.descriptor(from.Result))
	})
}
