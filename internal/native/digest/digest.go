// Package digest stands in for the compression functions of the class library's message digests with Go's. Go does not
// export them, so a chaining state goes in and out as part of a hash's saved form. It has Poly1305's inner loop too.
package digest

import (
	"crypto/md5"  //nolint:gosec // the program has chosen the algorithm
	"crypto/sha1" //nolint:gosec // likewise
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

const provider = "sun/security/provider/"

// Substitutes returns what replaces methods of a class, or nil. One block of MD5 or SHA-3 is quicker in Java.
func Substitutes(class string) vm.Natives {
	switch class {
	case provider + "DigestBase":
		return vm.Natives{"implCompressMultiBlock0": new(engines).compressBlocks}
	case provider + "SHA", provider + "SHA2", provider + "SHA5":
		return vm.Natives{"implCompress0": new(engines).compressBlock}
	case "com/sun/crypto/provider/Poly1305":
		return vm.Natives{"processMultipleBlocks([BII[J[J)V": processBlocks}
	}
	return nil
}

// savable is a hash whose state can be set.
type savable interface {
	io.Writer
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// engine runs one compression function.
type engine struct {
	hash  savable
	saved []byte
	// The saved form holds the state from start on, in this order.
	start int
	order binary.ByteOrder
}

var errNoEngine = errors.New("no such compression function in Go")

func newEngine(class *vm.Class, blockSize int) (*engine, error) {
	const tagSize = 4
	e := &engine{start: tagSize, order: binary.BigEndian}
	var hash any
	switch class.Name {
	case provider + "MD5":
		hash = md5.New() //nolint:gosec // see the import
	case provider + "SHA":
		hash = sha1.New() //nolint:gosec // see the import
	case provider + "SHA2":
		hash = sha256.New()
	case provider + "SHA5":
		hash = sha512.New()
	case provider + "SHA3":
		hash, e.start, e.order = sponge(blockSize), tagSize+1, binary.LittleEndian // its rate comes first
	}
	var ok bool
	if e.hash, ok = hash.(savable); !ok {
		return nil, errNoEngine
	}
	var err error
	e.saved, err = e.hash.AppendBinary(nil)
	return e, err
}

// sponge returns the Keccak sponge with a rate.
func sponge(rate int) any {
	for _, hash := range []interface{ BlockSize() int }{sha3.New224(), sha3.New256(), sha3.New384(), sha3.New512(), sha3.NewSHAKE128()} {
		if hash.BlockSize() == rate {
			return hash
		}
	}
	return nil
}

// compress updates a state, which is an int[] or a long[], with whole blocks.
func (e *engine) compress(t *vm.Thread, state heap.Ref, blocks []byte) (err error) {
	var ints []uint32
	var longs []uint64
	if t.ClassOf(state).Element.Primitive == classfile.Int {
		ints = heap.Elements[uint32](t.Space, state)
	} else {
		longs = heap.Elements[uint64](t.Space, state)
	}
	for i, word := range ints {
		e.order.PutUint32(e.saved[e.start+4*i:], word)
	}
	for i, word := range longs {
		e.order.PutUint64(e.saved[e.start+8*i:], word)
	}
	if err := e.hash.UnmarshalBinary(e.saved); err != nil {
		return err
	}
	if _, err := e.hash.Write(blocks); err != nil {
		return err
	}
	if e.saved, err = e.hash.AppendBinary(e.saved[:0]); err != nil {
		return err
	}
	for i := range ints {
		ints[i] = e.order.Uint32(e.saved[e.start+4*i:])
	}
	for i := range longs {
		longs[i] = e.order.Uint64(e.saved[e.start+8*i:])
	}
	return nil
}

// algorithm is what is known of one concrete class of digest.
type algorithm struct {
	// family declares the state and the compression function.
	family    *vm.Class
	state     uintptr
	blockSize int
	idle      sync.Pool // of engines
}

// engines holds an algorithm for each *vm.Class.
type engines struct{ algorithms sync.Map }

func (all *engines) algorithmOf(t *vm.Thread, digest heap.Ref) *algorithm {
	class := t.ClassOf(digest)
	if known, ok := all.algorithms.Load(class); ok {
		return known.(*algorithm)
	}
	found := &algorithm{family: class, blockSize: int(*vm.FieldOf[int32](t.VM, digest, "blockSize"))}
	for found.family.Super.Name != provider+"DigestBase" {
		found.family = found.family.Super
	}
	if state := found.family.DeclaredField("state"); state != nil {
		found.state = state.Offset
	}
	all.algorithms.Store(class, found)
	return found
}

// compress takes the digest and the array from the arguments. Objects do not move.
func (g *algorithm) compress(t *vm.Thread, a vm.Args, start, end int) (err error) {
	e, ok := g.idle.Get().(*engine)
	if !ok {
		if e, err = newEngine(g.family, g.blockSize); err != nil {
			return err
		}
	}
	defer g.idle.Put(e)
	data := heap.Elements[byte](t.Space, a.Ref(1))
	if start < 0 || end > len(data) {
		return vm.IndexOutOfBounds(int32(end-1), int32(len(data)))
	}
	return e.compress(t, t.Load(a.Ref(0), g.state), data[start:end])
}

func (all *engines) compressBlock(t *vm.Thread, a vm.Args) (vm.Value, error) {
	g, start := all.algorithmOf(t, a.Ref(0)), int(a.Int(2))
	return 0, g.compress(t, a, start, start+g.blockSize)
}

// compressBlocks takes the starts of the first and last blocks, and returns where they end.
func (all *engines) compressBlocks(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const blocksBetweenPolls = 1024
	g, start, last := all.algorithmOf(t, a.Ref(0)), int(a.Int(2)), int(a.Int(3))
	for start <= last {
		end := start + g.blockSize*min((last-start)/g.blockSize+1, blocksBetweenPolls)
		err := g.compress(t, a, start, end)
		if errors.Is(err, errNoEngine) {
			end = start + g.blockSize
			_, err = t.CallVirtual("implCompress", "([BI)V", a.Value(0), a.Value(1), vm.Int(start))
		}
		if err != nil {
			return 0, err
		}
		start = end
		t.Poll()
	}
	return vm.Int(start), nil
}
