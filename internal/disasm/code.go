package disasm

import (
	"unicode/utf8"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

func (p *printer) code(m *cf.Member) {
	p.line("Code:")
	defer p.indent()()
	code := p.file.Code(m)
	if code == nil {
		p.line(p.damaged("the Code attribute of %s is cut short", text(m.Name)))
		return
	}
	if p.Verbose {
		arguments := 0
		for range cf.Parameters(m.Descriptor) {
			arguments++
		}
		if !m.Access.Has(cf.AccStatic) {
			arguments++
		}
		p.linef("stack=%d, locals=%d, args_size=%d", code.MaxStack, code.MaxLocals, arguments)
	}
	for in := range cf.Instructions(code.Bytecode) {
		p.right(4, decimal(in.BCI))
		if p.put(": "); in.Op == cf.Illegal {
			p.line(p.damaged("method %s has an illegal instruction at %d", text(m.Name), in.BCI))
		} else {
			p.instruction(code.Bytecode, &in)
		}
	}
	p.handlers(code.Handlers)
	if p.Verbose {
		p.attributes(code.Attributes, p.codeAttribute)
	} else if p.Tables {
		for _, name := range [...]string{cf.AttrLineNumberTable, cf.AttrLocalVariableTable} {
			if body, ok := p.file.Attribute(code.Attributes, name); ok {
				p.attribute(name, body, p.codeAttribute)
			}
		}
	}
}

func (p *printer) instruction(code []byte, in *cf.Instruction) {
	written := cf.Opcode(code[in.BCI]).Info()
	name, format := written.Name, written.Format
	if format == cf.FormatWide {
		name, format = in.Op.String()+"_w", in.Op.Info().Format
	}
	p.left(13, name)
	p.put(" ")
	switch format {
	case cf.FormatByte, cf.FormatShort:
		p.put(decimal(in.Value))
	case cf.FormatLocal:
		p.put(when(in.Op != cf.Ret, decimal(in.Local))) // javap omits the operands of subroutines
	case cf.FormatIinc:
		p.put(decimal(in.Local), ", ", decimal(in.Value))
	case cf.FormatBranch, cf.FormatBranchWide:
		p.put(when(in.Op != cf.Jsr, decimal(in.Target)))
	case cf.FormatNewarray:
		if kind := cf.NewarrayKind(int(in.Value)); kind != cf.Void {
			p.put(" ", kind.Name())
		} else {
			p.put(p.damaged("newarray has the unknown type %d", in.Value))
		}
	case cf.FormatTableswitch, cf.FormatLookupswitch:
		p.cases(in, in.Switch(code))
		return
	case cf.FormatPool, cf.FormatPoolByte:
		p.put(ref(in.Index))
		p.comment(p.operand(in.Index))
		return
	case cf.FormatMultianewarray, cf.FormatInvokeinterface, cf.FormatInvokedynamic:
		p.put(ref(in.Index), ",  ", decimal(in.Value))
		p.comment(p.operand(in.Index))
		return
	}
	p.end()
}

func (p *printer) cases(in *cf.Instruction, table cf.SwitchTable) {
	if in.Op == cf.Tableswitch {
		low, _ := table.Case(0)
		p.linef("{ // %d to %d", low, int(low)+table.Len()-1)
	} else {
		p.line("{ // ", decimal(table.Len()))
	}
	for i := range table.Len() {
		key, target := table.Case(i)
		p.linef("%18d: %d", key, target)
	}
	p.linef("%18s: %d", "default", in.Target)
	p.line("      }")
}

func (p *printer) handlers(handlers []cf.Handler) {
	if handlers == nil {
		return
	}
	p.line("Exception table:")
	defer p.indent()()
	p.line(" from    to  target type")
	for _, h := range handlers {
		caught := "any"
		if h.CatchType != 0 {
			caught = "Class " + p.valueOf(h.CatchType, cf.TagClass)
		}
		p.linef(" %5d %5d %5d   %s", h.Start, h.End, h.Handler, caught)
	}
}

func (p *printer) codeAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrLineNumberTable:
		defer p.section(name)()
		for range body.Count(4) {
			start := body.U2()
			p.line("line ", decimal(body.U2()), ": ", decimal(start))
		}
	case cf.AttrLocalVariableTable, cf.AttrLocalVariableTypeTable:
		defer p.section(name)()
		p.line("Start  Length  Slot  Name   Signature")
		for range body.Count(10) {
			p.right(5, decimal(body.U2()))
			p.right(8, decimal(body.U2()))
			variable, typ := p.valueOf(body.U2(), cf.TagUtf8), p.valueOf(body.U2(), cf.TagUtf8)
			p.right(6, decimal(body.U2()))
			p.line(" ", blanks(5-utf8.RuneCountInString(variable)), variable, "   ", typ)
		}
	case cf.AttrStackMapTable:
		count := body.Count(1)
		p.line("StackMapTable: number_of_entries = ", decimal(count))
		defer p.indent()()
		for i := 0; i < count && !body.Truncated(); i++ {
			p.frame(body)
		}
	default:
		return p.annotationAttribute(name, body)
	}
	return true
}

// frame shows one entry of a StackMapTable (JVMS 4.7.4).
func (p *printer) frame(body *cf.Cursor) {
	kind := body.U1()
	var name string
	switch {
	case kind < cf.SameLocals1StackItemFrame:
		name = "same"
	case kind < cf.ReservedFrame:
		name = "same_locals_1_stack_item"
	case kind < cf.SameLocals1StackItemExtended:
		name = p.damaged("a stack map frame has the reserved type %d", kind)
	case kind < cf.ChopFrame:
		name = "same_locals_1_stack_item_frame_extended"
	case kind < cf.SameFrameExtended:
		name = "chop"
	case kind < cf.AppendFrame:
		name = "same_frame_extended"
	case kind < cf.FullFrame:
		name = "append"
	default:
		name = "full_frame"
	}
	p.line("frame_type = ", decimal(kind), " /* ", name, " */")
	defer p.indent()()
	if kind >= cf.SameLocals1StackItemExtended {
		p.line("offset_delta = ", decimal(body.U2()))
	}
	switch {
	case kind == cf.FullFrame:
		p.frameTypes("locals", body.Count(1), body)
		p.frameTypes("stack", body.Count(1), body)
	case kind >= cf.AppendFrame:
		p.frameTypes("locals", int(kind-cf.SameFrameExtended), body)
	case kind == cf.SameLocals1StackItemExtended, cf.SameLocals1StackItemFrame <= kind && kind < cf.ReservedFrame:
		p.frameTypes("stack", 1, body)
	}
}

func (p *printer) frameTypes(label string, count int, body *cf.Cursor) {
	p.put(label, " = [")
	for i := range count {
		p.put(when(i > 0, ","), " ")
		switch item := cf.Item(body.U1()); {
		case item < cf.ItemObject:
			p.put([...]string{"top", "int", "float", "double", "long", "null", "this"}[item])
		case item == cf.ItemObject:
			p.put("class ", p.valueOf(body.U2(), cf.TagClass))
		case item == cf.ItemUninitialized:
			p.put("uninitialized ", decimal(body.U2()))
		default:
			p.put(p.damaged("a stack map frame has the unknown item %d", item))
		}
	}
	p.line(when(count > 0, " "), "]")
}
