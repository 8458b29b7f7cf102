package bundle

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classpath"
)

const (
	// A block is closed once it has this many bytes. That is deflate's window, and quick to decode for one class.
	blockSize        = 32 << 10
	compressionLevel = 5
)

// A run is adjacent pieces of a lib/modules file, which stay where the JDK has them until they are written.
type run struct {
	pieces [][]byte
	size   uint64
}

func (r *run) add(piece []byte) {
	r.pieces, r.size = append(r.pieces, piece), r.size+uint64(len(piece))
}

// libraryDraft is a lib/modules file that is yet to be compressed.
type libraryDraft struct {
	plain  run
	blocks []run
}

// draftLibrary takes files from an image, in order. The plain ones will not be compressed.
func draftLibrary(from *classpath.Image, plain, others []classpath.ResourceName) (*libraryDraft, error) {
	index, contents, err := from.Subset(slices.Concat(plain, others))
	if err != nil {
		return nil, err
	}
	d := new(libraryDraft)
	d.plain.add(index)
	for _, piece := range contents[:len(plain)] {
		d.plain.add(piece)
	}
	for _, piece := range contents[len(plain):] {
		if d.blocks == nil || d.blocks[len(d.blocks)-1].size >= blockSize {
			d.blocks = append(d.blocks, run{})
		}
		d.blocks[len(d.blocks)-1].add(piece)
	}
	return d, nil
}

func (d *libraryDraft) size() uint64 {
	size := d.plain.size
	for _, block := range d.blocks {
		size += block.size
	}
	return size
}

// write writes the library section.
func (d *libraryDraft) write(w io.Writer) error {
	le := binary.LittleEndian
	offset, stored := d.plain.size, alignSection(d.plain.size)
	pieces := append(slices.Clip(d.plain.pieces), make([]byte, stored-offset))
	bounds := le.AppendUint32(le.AppendUint32(nil, uint32(offset)), uint32(stored))
	for i, stream := range d.compress() {
		pieces, offset, stored = append(pieces, stream), offset+d.blocks[i].size, stored+uint64(len(stream))
		bounds = le.AppendUint32(le.AppendUint32(bounds, uint32(offset)), uint32(stored))
	}
	for _, piece := range append(pieces, le.AppendUint32(bounds, uint32(len(d.blocks)+1))) {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (d *libraryDraft) compress() [][]byte {
	streams := make([][]byte, len(d.blocks))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			// Nothing here can fail: the level is valid, and a buffer takes all that it is given.
			w, _ := zlib.NewWriterLevel(nil, compressionLevel)
			var stream bytes.Buffer
			for i := next.Add(1) - 1; i < int64(len(streams)); i = next.Add(1) - 1 {
				stream.Reset()
				w.Reset(&stream)
				for _, piece := range d.blocks[i].pieces {
					_, _ = w.Write(piece)
				}
				_ = w.Close()
				streams[i] = bytes.Clone(stream.Bytes())
			}
		})
	}
	workers.Wait()
	return streams
}
