package amd64

// The VEX opcodes on packed integers. Adding ymm widens one from 128 bits to 256.
const (
	vMovdqu       = prefixF3 | escape0F | 0x6F
	vMovdquStore  = prefixF3 | escape0F | 0x7F
	vPmaskmovd    = prefix66 | escape0F38 | 0x8C // the second source selects the lanes to load
	vPmovmskb     = prefix66 | escape0F | 0xD7
	vPtest        = prefix66 | escape0F38 | 0x17
	vPbroadcastb  = prefix66 | escape0F38 | 0x78
	vPbroadcastw  = prefix66 | escape0F38 | 0x79
	vPbroadcastd  = prefix66 | escape0F38 | 0x58
	vPbroadcastq  = prefix66 | escape0F38 | 0x59
	vBroadcast128 = prefix66 | escape0F38 | 0x5A | ymm // from memory
	vInsert128    = prefix66 | escape0F3A | 0x38 | ymm
	vExtract128   = prefix66 | escape0F3A | 0x39 | ymm // from the register to the operand

	vPmovsxbd = prefix66 | escape0F38 | 0x21
	vPmovsxwd = prefix66 | escape0F38 | 0x23
	vPmovzxbw = prefix66 | escape0F38 | 0x30
	vPmovzxbd = prefix66 | escape0F38 | 0x31
	vPmovzxwd = prefix66 | escape0F38 | 0x33
	vPackuswb = prefix66 | escape0F | 0x67

	vPshufb  = prefix66 | escape0F38 // its opcode is zero
	vPshufd  = prefix66 | escape0F | 0x70
	vPermd   = prefix66 | escape0F38 | 0x36 | ymm // the second source holds the indices
	vPalignr = prefix66 | escape0F3A | 0x0F

	vPand  = prefix66 | escape0F | 0xDB
	vPandn = prefix66 | escape0F | 0xDF
	vPor   = prefix66 | escape0F | 0xEB
	vPxor  = prefix66 | escape0F | 0xEF

	vPaddb     = prefix66 | escape0F | 0xFC
	vPaddw     = prefix66 | escape0F | 0xFD
	vPaddd     = prefix66 | escape0F | 0xFE
	vPaddq     = prefix66 | escape0F | 0xD4
	vPsubb     = prefix66 | escape0F | 0xF8
	vPsubusb   = prefix66 | escape0F | 0xD8
	vPmullw    = prefix66 | escape0F | 0xD5
	vPmulhuw   = prefix66 | escape0F | 0xE4
	vPmulld    = prefix66 | escape0F38 | 0x40
	vPmaddubsw = prefix66 | escape0F38 | 0x04
	vPmaddwd   = prefix66 | escape0F | 0xF5

	vPcmpeqb = prefix66 | escape0F | 0x74
	vPcmpeqw = prefix66 | escape0F | 0x75
	vPcmpeqd = prefix66 | escape0F | 0x76
	vPcmpgtb = prefix66 | escape0F | 0x64
)

// packed emits dst = x op y. An operation with one source has unused for x.
func (a *assembler) packed(op opcode, dst, x reg, y operand) { a.vex(bits32, op, dst, x, y) }

// packedWith is packed for an instruction that ends with a byte. y must not be a label.
func (a *assembler) packedWith(op opcode, dst, x reg, y operand, control uint8) {
	a.packed(op, dst, x, y)
	a.Bytes(control)
}

// lanesWith is packedWith for registers of any size.
func (a *assembler) lanesWith(size int, op opcode, dst, x, y reg, control uint8) {
	a.lanes(size, op, dst, x, in(y))
	a.Bytes(control)
}

// extractLane copies one 128-bit lane of a wider vector.
func (a *assembler) extractLane(size int, dst, src reg, lane uint8) {
	a.lanesWith(size, vExtract128&^ymm, src, unused, dst, lane)
}

// spreadLane fills a 512-bit vector with the lowest lane of another.
func (a *assembler) spreadLane(dst, src reg) {
	const vShuffleLanes = prefix66 | escape0F3A | 0x43
	a.lanesWith(zmmSize, vShuffleLanes, dst, src, src, 0)
}
