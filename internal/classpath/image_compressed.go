package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
)

// A resource that jlink compressed starts with this header:
//
//	0 magic  4 stored size  12 full size  20 name of the method  24 unused  28 is last
const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
)

func (img *Image) decompress(stored []byte, size uint64) ([]byte, error) {
	if len(stored) < compressedHeaderSize || word(stored, 0) != compressedMagic {
		return nil, errors.New("no compression header")
	}
	if method := img.stringAt(uint64(binary.LittleEndian.Uint32(stored[20:]))); string(method) != "zip" {
		return nil, fmt.Errorf("method %q is not supported; link the image with --compress=zip-6", method)
	}
	stream, err := zlib.NewReader(bytes.NewReader(stored[compressedHeaderSize:]))
	if err != nil {
		return nil, err
	}
	return readClaimed(stream, size)
}
