package platform

import "encoding/binary"

const ret = 0xD65F03C0

func instructions(words ...uint32) (text []byte) {
	for _, word := range words {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	return text
}

// awaitRequest spins until the stack check fails, and stores the guard in its context.
func awaitRequest() []byte {
	return instructions(
		0xF9400380|StackGuardOffset/8<<10, // again: ldr x0, [x28, #guard]
		0xEB2063FF,                        // cmp sp, x0
		0x54FFFFC8,                        // b.hi again
		0xF9000340,                        // str x0, [x26]
		ret)
}

// countAndCallBack counts in the second word of its context, and calls back. It has two places to go on at.
func countAndCallBack() (text []byte, again, done uintptr) {
	return instructions(
		0xF9000353, // str x19, [x26]
		0xA9400740, // again: ldp x0, x1, [x26]
		0x91000421, // add x1, x1, #1
		0xF9000741, // str x1, [x26, #8]
		0xD61F0000, // br x0
		ret), 4, 20
}

// spinWhileSet stores its own address in its context, and waits for that to be cleared.
func spinWhileSet() []byte {
	return instructions(
		0x10000000, // adr x0, .
		0xF9000340, // str x0, [x26]
		0xF9400340, // again: ldr x0, [x26]
		0xB5FFFFE0, // cbnz x0, again
		ret)
}

// storeByte stores a number in its context.
func storeByte(n byte) []byte {
	return instructions(0x52800000|uint32(n)<<5, 0x39000340, ret) // mov w0, #n; strb w0, [x26]
}
