package platform

// awaitRequest spins until the stack check fails, and stores the guard in its context.
func awaitRequest() []byte {
	return []byte{
		0x49, 0x8B, 0x46, StackGuardOffset, // again: mov rax, [r14+guard]
		0x48, 0x39, 0xC4, // cmp rsp, rax
		0x77, 0xF7, // ja again
		0x49, 0x89, 0x45, 0x00, // mov [r13], rax
		0xC3, // ret
	}
}

// countAndCallBack counts in the second word of its context, and calls back. It has two places to go on at.
func countAndCallBack() (text []byte, again, done uintptr) {
	return []byte{
		0x49, 0x89, 0x5D, 0x00, // mov [r13], rbx
		0x49, 0xFF, 0x45, 0x08, // again: inc qword [r13+8]
		0x41, 0xFF, 0x65, 0x00, // jmp [r13]
		0xC3, // done: ret
	}, 4, 12
}

// spinWhileSet stores its own address in its context, and waits for that to be cleared.
func spinWhileSet() []byte {
	return []byte{
		0x48, 0x8D, 0x05, 0xF9, 0xFF, 0xFF, 0xFF, // lea rax, [this instruction]
		0x49, 0x89, 0x45, 0x00, // mov [r13], rax
		0x49, 0x83, 0x7D, 0x00, 0x00, // again: cmp qword [r13], 0
		0x75, 0xF9, // jne again
		0xC3, // ret
	}
}

// storeByte stores a number in its context.
func storeByte(n byte) []byte { return []byte{0x41, 0xC6, 0x45, 0x00, n, 0xC3} } // mov byte [r13], n; ret
