package bromo

import (
	"errors"
	"fmt"

	"github.com/bromo-vm/bromo/internal/guest"
)

// Pack is a class library that bromo pack has written. A program that embeds one needs no JDK and no cache:
//
//	//go:generate go tool bromo pack -o java.pack
//	//go:embed java.pack
//	var packed []byte
//
// Open it once, and give it to any number of VMs as [Config.Pack].
type Pack struct{ opened *guest.Pack }

// OpenPack checks the whole of a pack, which must not change afterwards. One that an earlier bromo has written opens too.
func OpenPack(packed []byte) (*Pack, error) {
	opened, err := guest.OpenPack(packed)
	if err != nil {
		return nil, fmt.Errorf("bromo: %w", err)
	}
	return &Pack{opened}, nil
}

// IsCurrent reports whether VMs can start from the booted VM and machine code in the pack. They can if it was written by the
// same source of bromo, built with the same Go, for this processor. Otherwise they boot, which is slower.
func (p *Pack) IsCurrent() bool { return p != nil && p.opened != nil && p.opened.IsCurrent() }

// findLibrary completes a config with the pack's class library, or else with a JDK's.
func (c *Config) findLibrary(resolved *guest.Config) (err error) {
	switch {
	case c.Pack == nil:
		resolved.JDK, err = guest.FindJDK(c.JDK)
		return err
	case c.JDK != "":
		return errors.New("a Config has either a JDK or a Pack, and not both")
	case c.Pack.opened == nil:
		return errors.New("the Pack is not from OpenPack")
	}
	resolved.Pack = c.Pack.opened
	resolved.JDK, err = resolved.Pack.Fit(resolved.Options)
	return err
}
