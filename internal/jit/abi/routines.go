package abi

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Routine is machine code for one job of the class library. It takes its arguments as a method would, but checks
// nothing, calls nothing and never stops for the collector, so its caller needs no frame state and keeps most registers.
//
// A routine that works on elements comes in a version for each kind. Its indices and counts are in elements of that
// kind, whatever the type of the array.
type Routine uint8

// The routines. An object and an offset are as Unsafe takes them.
const (
	Copy           Routine = iota // (from, index, to, index, count)
	Fill                          // (array, index, count, bits)
	Mismatch                      // (array, index, array, index, count) how many are equal before one is not
	CopyMemory                    // (object, offset, object, offset, bytes)
	FillMemory                    // (object, offset, bytes, byte)
	MismatchMemory                // (object, offset, object, offset, count) as Mismatch
	Hash                          // (array, index, count, hash) hash; Boolean stands for unsigned bytes
	Clone                         // (instance) a copy, or null if that takes more than room in the thread's buffer
	NewMatrix                     // (class id, rows, columns) an array of arrays, or null as for Clone
	IsSubtype                     // (class id, class id) a vm answer, or zero if there is none yet

	Find         // (array, index, count, element) how many come before the first such element
	CountASCII   // (bytes, index, count) how many come before the first that is negative
	Search       // (text, index, end, pattern, count > 0) the index of the first match, or -1
	SearchLatin1 // as Search, for a pattern of bytes in a text of chars
	Inflate      // (bytes, index, chars, index, count)
	Compress     // (chars, index, bytes, index, count, forbidden bits) how many were copied

	EncodeBase64 // (from, index, to, index, triples, is URL)
	DecodeBase64 // (from, index, to, index, quadruples, is URL) how many were valid
	Multiply     // (ints, count > 0, ints, count > 0, product), all with the most significant first
	Add          // (ints, ints that are no more, result as long as the first) the carry
	Subtract     // as Add
	CRC32        // (sum, bytes, index, count) sum
	Adler32      // as CRC32
	SHA256       // (bytes, index, blocks > 0, state, round constants)
	GHASH        // (bytes, index, blocks, state, subkey)
	ChaCha20     // (state, key stream) how many bytes it made
	Poly1305     // (bytes, index, blocks, sum, key)

	// These take a source, a destination, and a long with the source's index in its lower half and the other above.
	EncryptAES  // (..., blocks, round keys)
	DecryptAES  // (..., blocks, round keys)
	EncryptCBC  // (..., blocks, round keys, previous block)
	DecryptCBC  // (..., blocks, round keys, previous block)
	CounterMode // (..., blocks, round keys, counter)
	ApplyPad    // (..., count, pad, index)
	NumRoutines
)

func (r Routine) String() string {
	return [NumRoutines]string{
		Copy: "copy", Fill: "fill", Mismatch: "mismatch", CopyMemory: "copy memory", FillMemory: "fill memory",
		MismatchMemory: "mismatch memory", Hash: "hash", Clone: "clone", NewMatrix: "new matrix", IsSubtype: "is subtype",
		Find: "find", CountASCII: "count ASCII", Search: "search", SearchLatin1: "search Latin-1", Inflate: "inflate",
		Compress: "compress", EncodeBase64: "encode Base64", DecodeBase64: "decode Base64", Multiply: "multiply", Add: "add",
		Subtract: "subtract", CRC32: "CRC-32", Adler32: "Adler-32", SHA256: "SHA-256", GHASH: "GHASH", ChaCha20: "ChaCha20",
		Poly1305: "Poly1305", EncryptAES: "encrypt AES", DecryptAES: "decrypt AES", EncryptCBC: "encrypt CBC",
		DecryptCBC: "decrypt CBC", CounterMode: "counter mode", ApplyPad: "apply pad",
	}[r]
}

// Routines makes each routine when it is first wanted. It is safe for concurrent use.
type Routines interface {
	// Has reports whether this processor can run a routine.
	Has(r Routine) bool
	// Address returns where the version for a kind is.
	Address(r Routine, kind classfile.Kind) heap.Addr
}
