package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// MaxShown is the most characters of a value that are ever shown. They come from its two ends.
const MaxShown = 1000

// formatter spells values as jshell does. It leaves out middle parts that are too far from either end to be shown.
type formatter struct {
	strings.Builder
	t      *vm.Thread
	arrays []vm.Handle // those being spelled, which an element may lead back to
}

func (f *formatter) value(obj heap.Ref) error {
	t := f.t
	if obj == 0 {
		f.WriteString("null")
		return nil
	}
	c := t.ClassOf(obj)
	primitive, kind := t.VM.Unbox(obj)
	switch {
	case c == t.VM.Known.String:
		f.quoted(t.VM.UTF16(obj), '"')
	case kind == classfile.Char:
		f.quoted([]uint16{uint16(primitive)}, '\'')
	case c.Element != nil && !slices.ContainsFunc(f.arrays, func(h vm.Handle) bool { return h.Ref() == obj }):
		return f.array(c, obj)
	default:
		text, err := t.CallVirtual("toString", "()Ljava/lang/String;", vm.Object(obj))
		if err != nil {
			return err
		} else if text.Ref() == 0 {
			return f.value(0)
		}
		f.WriteString(string(ends(t.VM.UTF16(text.Ref()))))
	}
	return nil
}

func ends(units []uint16) []rune {
	if len(units) > 4*MaxShown {
		units = slices.Concat(units[:2*MaxShown], units[len(units)-2*MaxShown:])
	}
	return utf16.Decode(units)
}

func (f *formatter) quoted(units []uint16, quote rune) {
	f.WriteRune(quote)
	for _, r := range ends(units) {
		switch i := strings.IndexRune("\b\t\n\f\r", r); {
		case i >= 0:
			f.WriteString(`\` + "btnfr"[i:i+1])
		case r == quote || r == '\\':
			f.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(f, `\%03o`, r)
		default:
			f.WriteRune(r)
		}
	}
	f.WriteRune(quote)
}

func (f *formatter) array(c *vm.Class, obj heap.Ref) error {
	t := f.t
	array, length := t.Hold(obj), t.Length(obj)
	defer array.Release()
	f.arrays = append(f.arrays, array)
	defer func() { f.arrays = f.arrays[:len(f.arrays)-1] }()
	name, brackets, _ := strings.Cut(classfile.ToGoString(classfile.SourceName(c.Name)), "[]")
	fmt.Fprintf(f, "%s[%d]%s { ", name[strings.LastIndexByte(name, '.')+1:], length, brackets)
	kind, start := classfile.KindOf(c.Name[1:]), f.Len()
	for i := 0; i < length; i++ {
		if f.Len()-start > 4*MaxShown {
			i = max(i, length-MaxShown/len(", "))
		}
		if i > 0 {
			f.WriteString(", ")
		}
		element, err := t.Box(kind, t.VM.LoadValue(array.Ref(), heap.ElementsOffset+uintptr(i*kind.Size()), kind))
		if err == nil {
			err = f.value(element)
		}
		if err != nil {
			return err
		}
	}
	f.WriteString(" }")
	return nil
}
