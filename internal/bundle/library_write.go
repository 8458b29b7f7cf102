package bundle

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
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

// libraryDraft is a lib/modules file that is yet to be compressed.
type libraryDraft struct {
	data   []byte
	bounds []int // the end of the plain part, and then of each block
}

// draftLibrary copies files from an image. The plain ones will not be compressed.
func draftLibrary(from *classpath.Image, plain, others []classpath.ResourceName) (*libraryDraft, error) {
	index, contents, err := from.Subset(slices.Concat(plain, others))
	if err != nil {
		return nil, err
	}
	d := &libraryDraft{data: slices.Concat(append([][]byte{index}, contents...)...), bounds: []int{0}}
	end := len(index)
	for i, content := range contents {
		end += len(content)
		if i < len(plain) {
			d.bounds[0] = end
		} else if end-d.bounds[len(d.bounds)-1] >= blockSize || i == len(contents)-1 {
			d.bounds = append(d.bounds, end)
		}
	}
	return d, nil
}

// encode returns the library section.
func (d *libraryDraft) encode() []byte {
	streams := d.compress()
	section := make([]byte, alignUp(uint64(d.bounds[0])))
	copy(section, d.data[:d.bounds[0]])
	var bounds []byte
	for i, offset := range d.bounds {
		bounds = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(bounds, uint32(offset)), uint32(len(section)))
		if i < len(streams) {
			section = append(section, streams[i].Bytes()...)
		}
	}
	return binary.LittleEndian.AppendUint32(append(section, bounds...), uint32(len(d.bounds)))
}

func (d *libraryDraft) compress() []bytes.Buffer {
	streams := make([]bytes.Buffer, len(d.bounds)-1)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			// Nothing here can fail: the level is valid, and a buffer takes all that it is given.
			w, _ := zlib.NewWriterLevel(nil, compressionLevel)
			for i := next.Add(1) - 1; i < int64(len(streams)); i = next.Add(1) - 1 {
				w.Reset(&streams[i])
				_, _ = w.Write(d.data[d.bounds[i]:d.bounds[i+1]])
				_ = w.Close()
			}
		})
	}
	workers.Wait()
	return streams
}
