package classfile

// Cursor reads an attribute's body item by item, for those who show its layout. Past the end it gives zeros.
type Cursor struct{ r reader }

// NewCursor starts at the first byte of body.
func NewCursor(body []byte) *Cursor { return &Cursor{reader{data: body}} }

// U1 reads one byte.
func (c *Cursor) U1() uint8 { return c.r.u1() }

// U2 reads two bytes.
func (c *Cursor) U2() uint16 { return c.r.u2() }

// U4 reads four bytes.
func (c *Cursor) U4() uint32 { return c.r.u4() }

// Bytes reads n bytes.
func (c *Cursor) Bytes(n int) []byte { return c.r.bytes(n) }

// Count reads the length of a table whose entries take at least entrySize bytes. It is zero if they cannot fit.
func (c *Cursor) Count(entrySize int) int { return c.r.count(entrySize) }

// Indices reads a counted list of constant pool indices.
func (c *Cursor) Indices() []uint16 { return c.r.indices() }

// Attributes reads a counted table of attributes.
func (c *Cursor) Attributes() Attributes { return c.r.attributes() }

// Truncated reports whether anything was read past the end.
func (c *Cursor) Truncated() bool { return c.r.truncated }
