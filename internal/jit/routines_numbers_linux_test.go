package jit

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// extreme returns bytes that are often all ones, which carry the furthest.
func (r *rig) extreme(n int) []byte {
	if r.IntN(3) == 0 {
		return bytes.Repeat([]byte{0xFF}, n)
	}
	return r.random(n)
}

// reversed returns a copy with each group of bytes the other way round.
func reversed(data []byte, group int) []byte {
	data = slices.Clone(data)
	for chunk := range slices.Chunk(data, max(group, 1)) {
		slices.Reverse(chunk)
	}
	return data
}

func TestMagnitudes(t *testing.T) {
	check := func(routine abi.Routine, combine func(z, x, y *big.Int) *big.Int) {
		withRoutine(t, routine, cf.Int, func(r *rig) {
			r.sweep(17, func(m, n int) {
				if m++; routine != abi.Multiply && n > m || routine == abi.Multiply && n == 0 {
					return
				}
				x, y, length := r.extreme(4*m), r.extreme(4*n), m
				want := combine(new(big.Int), new(big.Int).SetBytes(x), new(big.Int).SetBytes(y))
				if routine == abi.Multiply {
					length += n
				}
				a, b, z := r.array(reversed(x, 4)), r.array(reversed(y, 4)), r.array(r.random(4*length))
				switch {
				case want.Sign() < 0:
					r.call(a, a, z)
					want.SetInt64(0)
				case routine == abi.Multiply:
					r.call(a, m, b, n, z)
				default:
					r.wantInt(r.call(a, b, z), int(want.Bit(32*length)), m, n)
				}
				r.wantData(z, reversed(want.FillBytes(make([]byte, 4+4*length))[4:], 4), m, n)
			})
		})
	}
	check(abi.Add, (*big.Int).Add)
	check(abi.Subtract, (*big.Int).Sub)
	check(abi.Multiply, (*big.Int).Mul)
}

func TestChecksums(t *testing.T) {
	for routine, sum := range map[abi.Routine]func([]byte) uint32{abi.CRC32: crc32.ChecksumIEEE, abi.Adler32: adler32.Checksum} {
		withRoutine(t, routine, cf.Byte, func(r *rig) {
			try := func(index, n int) {
				data := r.extreme(index + n)
				r.wantInt(r.call(int(sum(data[:index])), r.array(data), index, n), int(int32(sum(data))), index, n)
			}
			r.sweep(130, try)
			r.sweep(2, func(index, n int) { try(index, 4095+n*4097+index*31) })
		})
	}
}

func TestSHA256(t *testing.T) {
	var initial, constants []uint32
	fraction := func(x float64) uint32 { return uint32(uint64(x * (1 << 32))) }
	for p := int64(2); len(constants) < 64; p++ {
		if big.NewInt(p).ProbablyPrime(0) {
			initial, constants = append(initial, fraction(math.Sqrt(float64(p)))), append(constants, fraction(math.Cbrt(float64(p))))
		}
	}
	withRoutine(t, abi.SHA256, cf.Int, func(r *rig) {
		r.sweep(3, func(index, n int) {
			message := r.random(64*n + 55)
			padded := binary.BigEndian.AppendUint64(slices.Concat(r.random(index), message, []byte{0x80}), uint64(8*len(message)))
			state, want := r.array(initial[:8]), sha256.Sum256(message)
			r.call(r.array(padded), index, n+1, state, r.array(constants))
			r.wantData(state, reversed(want[:], 4), index, n)
		})
	})
}

// times multiplies in AES's field.
func times(x, y byte) (product byte) {
	for ; y != 0; x, y = x<<1^x>>7*0x1B, y>>1 {
		product ^= y & 1 * x
	}
	return product
}

// roundKeys expands a key (FIPS 197, 5.2 and 5.3.5), and lays it out as the library does.
func roundKeys(key []byte, decrypt bool) []byte {
	substitute := func(x byte) (result byte) {
		inverse := byte(1)
		for range 254 {
			inverse = times(inverse, x)
		}
		for i := range 5 {
			result ^= bits.RotateLeft8(inverse, i)
		}
		return result ^ 0x63
	}
	keys := slices.Clone(key)
	for constant := byte(1); len(keys) < 4*len(key)+7*aes.BlockSize; {
		word, place := slices.Clone(keys[len(keys)-4:]), len(keys)%len(key)
		for i := 0; i < 4 && (place == 0 || place == 16 && len(key) == 32); i++ {
			word[i] = substitute(word[i])
		}
		if place == 0 {
			word, constant = []byte{word[1] ^ constant, word[2], word[3], word[0]}, times(constant, 2)
		}
		subtle.XORBytes(word, word, keys[len(keys)-len(key):])
		keys = append(keys, word...)
	}
	if decrypt {
		for word := range slices.Chunk(keys[aes.BlockSize:len(keys)-aes.BlockSize], 4) {
			old := slices.Concat(word, word)
			for i := range word {
				word[i] = times(old[i], 14) ^ times(old[i+1], 11) ^ times(old[i+2], 13) ^ times(old[i+3], 9)
			}
		}
		keys = append(keys[:aes.BlockSize], reversed(reversed(keys[aes.BlockSize:], len(keys)), aes.BlockSize)...)
	}
	return reversed(keys, 4)
}

func TestAES(t *testing.T) {
	// Each of these changes the text and the chain in place.
	codeBook := func(one func(cipher.Block, []byte, []byte)) func(cipher.Block, []byte, []byte) {
		return func(c cipher.Block, text, _ []byte) {
			for block := range slices.Chunk(text, aes.BlockSize) {
				one(c, block, block)
			}
		}
	}
	last := func(chain, text []byte) []byte { return slices.Concat(chain, text)[len(text):] }
	for routine, mode := range map[abi.Routine]func(c cipher.Block, text, chain []byte){
		abi.EncryptAES: codeBook(cipher.Block.Encrypt),
		abi.DecryptAES: codeBook(cipher.Block.Decrypt),
		abi.EncryptCBC: func(c cipher.Block, text, chain []byte) {
			cipher.NewCBCEncrypter(c, chain).CryptBlocks(text, text)
			copy(chain, last(chain, text))
		},
		abi.DecryptCBC: func(c cipher.Block, text, chain []byte) {
			next := last(chain, text)
			cipher.NewCBCDecrypter(c, chain).CryptBlocks(text, text)
			copy(chain, next)
		},
		abi.CounterMode: func(c cipher.Block, text, chain []byte) {
			cipher.NewCTR(c, chain).XORKeyStream(text, text)
			next := new(big.Int).Add(new(big.Int).SetBytes(chain), big.NewInt(int64(len(text)/aes.BlockSize)))
			next.SetBit(next, 128, 0).FillBytes(chain)
		},
	} {
		withRoutine(t, routine, cf.Byte, func(r *rig) {
			for _, keySize := range []int{16, 24, 32} {
				key := r.random(keySize)
				c, _ := aes.NewCipher(key)
				keys := roundKeys(key, routine == abi.DecryptAES || routine == abi.DecryptCBC)
				for n := range 42 {
					from, to, chain := r.IntN(17), r.IntN(17), slices.Concat(r.extreme(8), r.extreme(7), r.random(1))
					text, want := r.random(from+n*aes.BlockSize), r.random(to+n*aes.BlockSize)
					source, target, state := r.array(text), r.array(want), r.array(chain)
					if n%3 == 0 {
						target, to, want = source, from, text
					}
					if args := []any{source, target, from | to<<32, n, r.array(keys), state}; routine <= abi.DecryptAES {
						r.call(args[:5]...)
					} else {
						r.call(args...)
					}
					copy(want[to:], text[from:])
					mode(c, want[to:], chain)
					r.wantData(target, want, keySize, from, to, n)
					r.wantData(state, chain, keySize, from, to, n)
				}
			}
		})
	}
}

func TestApplyPad(t *testing.T) {
	withRoutine(t, abi.ApplyPad, cf.Byte, func(r *rig) {
		r.sweep(100, func(from, n int) {
			to, index := r.IntN(17), r.IntN(17)
			text, pad, want := r.random(from+n), r.random(index+n), r.random(to+n)
			target := r.array(want)
			r.call(r.array(text), target, from|to<<32, n, r.array(pad), index)
			subtle.XORBytes(want[to:], text[from:], pad[index:])
			r.wantData(target, want, from, to, index, n)
		})
	})
}

func TestGHASH(t *testing.T) {
	withRoutine(t, abi.GHASH, cf.Long, func(r *rig) {
		for n := range 110 {
			index, sum, key := r.IntN(17), [2]uint64{r.Uint64(), r.Uint64()}, [2]uint64{r.Uint64(), r.Uint64()}
			data, state := r.random(index+16*n), r.array(sum)
			r.call(r.array(data), index, n, state, r.array(key))
			for block := range slices.Chunk(data[index:], 16) { // NIST SP 800-38D, 6.3
				x, v := [2]uint64{sum[0] ^ binary.BigEndian.Uint64(block), sum[1] ^ binary.BigEndian.Uint64(block[8:])}, key
				sum = [2]uint64{}
				for i := range 128 {
					bit := x[i/64] >> (63 - i%64) & 1
					sum, v = [2]uint64{sum[0] ^ bit*v[0], sum[1] ^ bit*v[1]}, [2]uint64{v[0]>>1 ^ v[1]&1*0xE1<<56, v[1]>>1 | v[0]<<63}
				}
			}
			r.wantData(state, sum, index, n)
		}
	})
}

func TestChaCha20(t *testing.T) {
	block := func(state [16]uint32) [16]uint32 {
		x := state
		for i := range 80 {
			at := func(row int) *uint32 { return &x[4*row+(i+i/4%2*row)%4] }
			for step, rotation := range []int{16, 12, 8, 7} {
				sum, addend, mixed := at(step%2*2), at(step%2*2+1), at(3-step%2*2)
				*sum += *addend
				*mixed = bits.RotateLeft32(*mixed^*sum, rotation)
			}
		}
		for i := range x {
			x[i] += state[i]
		}
		return x
	}
	withRoutine(t, abi.ChaCha20, cf.Byte, func(r *rig) {
		for counter := range int32(20) {
			var state [16]uint32
			_, _ = binary.Decode(append([]byte(emit.ChaChaConstants), r.random(48)...), binary.LittleEndian, &state)
			state[12] = uint32(-counter)
			want := r.random(1024)
			stream := r.array(want)
			n := r.call(r.array(state), stream)
			for start := 0; start < max(n, 1); start += 64 {
				copy(want[start:], emit.Encoded(block(state)))
				state[12]++
			}
			r.wantData(stream, want, counter)
		}
	})
}

func TestPoly1305(t *testing.T) {
	prime := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 130), big.NewInt(5))
	value := func(limbs [5]int64) *big.Int {
		x := new(big.Int)
		for _, limb := range slices.Backward(limbs[:]) {
			x.Lsh(x, 26).Add(x, big.NewInt(limb))
		}
		return x.Mod(x, prime)
	}
	withRoutine(t, abi.Poly1305, cf.Long, func(r *rig) {
		r.sweep(35, func(index, n int) {
			var sum, key [5]int64
			for i := range sum {
				limb := func() int64 { return []int64{0, -1, 1<<26 - 1, -1 << 26, r.Int64N(1<<27) - 1<<26}[min(r.IntN(8), 4)] }
				sum[i], key[i] = limb(), limb()
			}
			data, state, want := r.extreme(index+16*n), r.array(sum), value(sum)
			r.call(r.array(data), index, n, state, r.array(key))
			for block := range slices.Chunk(data[index:], 16) {
				want.Add(want, new(big.Int).SetBytes(append([]byte{1}, reversed(block, 16)...))).Mul(want, value(key)).Mod(want, prime)
			}
			_, _ = binary.Decode(state.data, binary.LittleEndian, &sum)
			if value(sum).Cmp(want) != 0 || slices.Max(sum[:]) >= 1<<27 || slices.Min(sum[:]) < -1<<26 {
				r.Fatalf("at %d, %d: got the limbs %x, want %x", index, n, sum, want)
			}
		})
	})
}
