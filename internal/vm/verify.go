package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/verify"
)

// Link verifies a class and its supertypes (JVMS 5.4). They were prepared when they were defined.
func (t *Thread) Link(c *Class) error {
	if c == nil || c.State() != Loaded {
		return nil
	}
	if err := t.Link(c.Super); err != nil {
		return err
	}
	for _, super := range c.Interfaces {
		if err := t.Link(super); err != nil {
			return err
		}
	}
	if c.needsVerifying() {
		if err := t.timeStage(c, event.Verified, (*Thread).verify); err != nil {
			return err
		}
	}
	if !c.Loader.IsBoot() && (!c.Loader.IsBuiltin() || c.Flags&(verifiedClass|InImage) == 0) {
		for slot, id := range c.Super.VTable() {
			if own := c.VTable()[slot]; own != id {
				if err := checkOverrideLoaders(t.VM.Method(own), t.VM.Method(id)); err != nil {
					return err
				}
			}
		}
	}
	if c.Status.CompareAndSwap(uint32(Loaded), uint32(Linked)) {
		t.reportStage(c, event.Linked)
	}
	return nil
}

func (t *Thread) verify(c *Class) error {
	if verified, err := t.replayVerification(c); verified || err != nil {
		return err
	}
	layer := t.VM.layer
	if layer == nil {
		return verify.Class(c.File, verifierView{t, c})
	}
	layer.verifying = nil
	if err := verify.Class(c.File, verifierView{t, c}); err != nil {
		return err
	}
	return layer.noteVerified(c)
}

func (c *Class) needsVerifying() bool {
	if c.Loader.IsBoot() || c.Flags&InImage != 0 {
		return c.VM.Config.VerifyBoot && c.isVerifiable()
	}
	return c.VM.Config.VerifyApplication && !c.IsAdapter()
}

// isVerifiable is for the JDK's classes. The method handle machinery generates code that is type safe only by construction.
func (c *Class) isVerifiable() bool {
	return !c.IsHidden() && PackageName(c.Name) != "java/lang/invoke"
}

// verifierView shows the verifier a class, and the others as that class's loader sees them.
type verifierView struct {
	t *Thread
	c *Class
}

func (v verifierView) Self() verify.Loaded   { return v }
func (v verifierView) File() *classfile.File { return v.c.File }

func (v verifierView) Load(name string) (verify.Loaded, error) {
	c, err := v.c.VM.LoadClass(v.t, v.c.Loader, name)
	if layer := v.c.VM.layer; layer != nil && err == nil {
		layer.verifying = append(layer.verifying, c.ID)
	}
	return verifierView{v.t, c}, err
}

func (v verifierView) Super() verify.Loaded {
	if v.c.Super == nil {
		return nil
	}
	return verifierView{v.t, v.c.Super}
}

func (v verifierView) SamePackage(other verify.Loaded) bool {
	return v.c.SamePackage(other.(verifierView).c)
}
