package bytecode

import (
	"bytes"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

func TestFramesKeepOnlyWhatEveryPathAssigns(t *testing.T) {
	c := New(cf.NewBuilder("T", cf.ObjectName), "LT;", false)
	flag := c.Declare("Z")
	c.Enter()
	always, sometimes := c.Declare("J"), c.Declare("I")
	var end Label
	c.Long(1)
	c.Store(always)
	c.Load(flag)
	c.Branch(cf.Ifeq, &end)
	c.Int(2)
	c.Store(sometimes)
	c.Bind(&end)
	c.Return("V")
	c.Int(3) // unreachable
	got, err := c.Finish(nil)
	if err != nil {
		t.Fatal(err)
	}
	start := []byte{0, 2, 0, 4, 0, 0, 0, 9, // max_stack, max_locals, code_length
		byte(cf.Lconst1), byte(cf.Lstore1), byte(cf.Iload0), byte(cf.Ifeq), 0, 5, byte(cf.Iconst2), byte(cf.Istore3), byte(cf.Return)}
	frames := []byte{0, 1, cf.AppendFrame, 0, 8, byte(cf.ItemLong)}
	if !bytes.HasPrefix(got.Body, start) || !bytes.HasSuffix(got.Body, frames) {
		t.Errorf("got % x", got.Body)
	}
}
