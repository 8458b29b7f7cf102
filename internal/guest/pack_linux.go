package guest

import "github.com/bromo-vm/bromo/internal/bundle"

// Pack is a class library that the program carries.
type Pack = bundle.Pack

// OpenPack checks all of a pack, which must not change afterwards.
func OpenPack(data []byte) (*Pack, error) { return bundle.OpenPack(data) }
