package zlib

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"

	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
)

// inflate feeds a stream in pieces of one size, through buffers of another.
func inflate(z *Inflater, stream []byte, pieceSize, bufferSize int) (out []byte, read int, err error) {
	for buffer := make([]byte, bufferSize); ; {
		p, err := z.Inflate(buffer, stream[read:min(read+pieceSize, len(stream))])
		out, read = append(out, buffer[:p.Written]...), read+p.Read
		switch {
		case err != nil || p.Finished:
			return out, read, err
		case p.Read == 0 && p.Written == 0:
			return out, read, io.ErrUnexpectedEOF
		}
	}
}

func TestInflateResumesAnywhereAndReadsNoFurtherThanTheEnd(t *testing.T) {
	data, z := sample(200_000), NewInflater(true)
	for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, flate.BestCompression} {
		var stream bytes.Buffer
		w, _ := flate.NewWriter(&stream, level)
		if _, err := w.Write(data); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
		size := stream.Len()
		stream.WriteString("the next entry of the zip file")
		for _, sizes := range [][2]int{{1, 1}, {1 << 20, 1}, {1, 1 << 20}, {13, 259}, {512, 8192}, {1 << 20, 1 << 20}} {
			z.Reset()
			if got, read, err := inflate(z, stream.Bytes(), sizes[0], sizes[1]); !bytes.Equal(got, data) || read != size || err != nil {
				t.Errorf("level %d, sizes %v: %d bytes from %d of %d, %v", level, sizes, len(got), read, size, err)
			}
		}
	}
}

func TestInflateWritesNothingPastItsCount(t *testing.T) {
	data := bytes.Repeat([]byte("twenty-one characters"), 50)
	stream := append(deflate(newDeflater(t, 6, DefaultStrategy, false), data, Finish, 512), make([]byte, 20)...)
	for _, spare := range []int{0, 100} {
		buffer := make([]byte, len(data)+spare)
		p, err := NewInflater(false).Inflate(buffer, stream)
		if !p.Finished || err != nil || !bytes.Equal(bytes.TrimRight(buffer, "\x00"), data) {
			t.Errorf("%d bytes to spare: got %+v, %v", spare, p, err)
		}
	}
}

func TestInflateErrors(t *testing.T) {
	for want, stream := range map[Error]string{
		"incorrect header check":               "\x78\x9d",
		"unknown compression method":           "\x77\x85",
		"invalid window size":                  "\x88\x1c",
		"invalid block type":                   "\x78\x9c\x07",
		"invalid stored block lengths":         "\x78\x9c\x01\x01\x00\x01\x00",
		"too many length or distance symbols":  "\x78\x9c\xfd\x00\x00",
		"invalid code lengths set":             "\x78\x9c\x05\x00\x92\x04",
		"invalid bit length repeat":            "\x78\x9c\x05\x00\x12\x00",
		"invalid code -- missing end-of-block": "\x78\x9c\x05\x00\x00\x00",
		"invalid literal/length code":          "\x78\x9c\x1b\x03",
		"invalid distance code":                "\x78\x9c\x03\x3e",
		"invalid distance too far back":        "\x78\x9c\x03\x02",
		"incorrect data check":                 "\x78\x9c\x03\x00\x00\x00\x00\x02",
	} {
		for _, pieceSize := range []int{1, 100} {
			if _, _, err := inflate(NewInflater(false), append([]byte(stream), make([]byte, 50)...), pieceSize, 100); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
}

func FuzzInflate(f *testing.F) {
	for _, size := range []int{10, 3000} {
		f.Add(deflate(newDeflater(f, 6, DefaultStrategy, true), sample(size), Finish, 512))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, wholeRead, wholeErr := inflate(NewInflater(true), stream, len(stream), 1<<16)
		pieces, piecesRead, piecesErr := inflate(NewInflater(true), stream, 1, 7)
		if !bytes.Equal(whole, pieces) || wholeRead != piecesRead || !errors.Is(wholeErr, piecesErr) {
			t.Fatalf("whole: %d bytes from %d, %v; in pieces: %d from %d, %v", len(whole), wholeRead, wholeErr, len(pieces), piecesRead, piecesErr)
		}
		if want, err := io.ReadAll(flate.NewReader(bytes.NewReader(stream))); wholeErr == nil && err == nil && !bytes.Equal(whole, want) {
			t.Fatalf("got %q, want %q", whole, want)
		}
	})
}

// compressedClasses returns the classes of java.util as a jar would hold them.
func compressedClasses(b *testing.B) (streams [][]byte, size int) {
	img := jdktest.Image(b)
	z := newDeflater(b, DefaultLevel, DefaultStrategy, true)
	for name := range img.Names() {
		if class, err := img.Resource(name.Module, name.Name); err == nil && strings.HasPrefix(name.Name, "java/util/") {
			z.Reset()
			streams, size = append(streams, deflate(z, class, Finish, 4096)), size+len(class)
		}
	}
	return streams, size
}

func BenchmarkInflateClasses(b *testing.B) {
	streams, size := compressedClasses(b)
	buffer := make([]byte, 1<<20)
	z, source := NewInflater(true), bytes.NewReader(nil)
	other := flate.NewReader(source)
	for name, expand := range map[string]func(stream []byte){
		"bromo": func(stream []byte) {
			z.Reset()
			_, _ = z.Inflate(buffer, stream)
		},
		"klauspost": func(stream []byte) {
			source.Reset(stream)
			_ = other.(flate.Resetter).Reset(source, nil)
			_, _ = io.ReadFull(other, buffer)
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, stream := range streams {
					expand(stream)
				}
			}
		})
	}
}
