package zlib

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"testing"
)

// sample mixes text, runs, skewed bytes and noise, the same on every run.
func sample(size int) []byte {
	state := uint32(1)
	random := func(n int) int {
		state = state*1664525 + 1013904223
		return int(state>>8) % n
	}
	var data []byte
	for len(data) < size {
		kind := random(8)
		for end := len(data) + 1 + random(size/10+1); len(data) < end; {
			switch kind {
			case 0:
				data = append(data, byte(random(256)))
			case 1:
				data = append(data, bytes.Repeat([]byte("abcdefghijk")[:1+random(11)], random(90))...)
			case 2:
				data = append(data, byte(random(1+random(1+random(64)))))
			default:
				data = fmt.Appendf(data, "field%d = %x; ", random(40), random(300))
			}
		}
	}
	return data[:size]
}

func newDeflater(t testing.TB, level int, strategy Strategy, raw bool) *Deflater {
	z := new(Deflater)
	err := z.Renew(level, strategy, raw)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// deflate feeds all of data through output buffers of one size.
func deflate(z *Deflater, data []byte, flush Flush, bufferSize int) []byte {
	var out []byte
	for buffer := make([]byte, bufferSize); ; {
		p := z.Deflate(buffer, data, flush)
		out, data = append(out, buffer[:p.Written]...), data[p.Read:]
		if p.Finished || flush != Finish && p.Written < bufferSize {
			return out
		}
	}
}

// The sizes and CRCs are those of java.util.zip.Deflater's output in JDK 25.
func TestDeflateWritesZlibsBytes(t *testing.T) {
	data := sample(300_000)
	for _, want := range []struct {
		level    int
		strategy Strategy
		size     int
		crc      uint32
	}{
		{0, DefaultStrategy, 300051, 0xa4dbe3e4},
		{1, DefaultStrategy, 103189, 0x44603d9d},
		{2, DefaultStrategy, 101021, 0x475d6b62},
		{3, DefaultStrategy, 95514, 0x2d362a77},
		{4, DefaultStrategy, 96166, 0xdb3b9e54},
		{5, DefaultStrategy, 92508, 0x6d44ca5a},
		{6, DefaultStrategy, 87847, 0x615ebc5e},
		{7, DefaultStrategy, 87025, 0x1f0cb024},
		{8, DefaultStrategy, 85946, 0x8714c573},
		{9, DefaultStrategy, 85685, 0xade1b4ca},
		{DefaultLevel, Filtered, 88124, 0x94e43b6d},
		{DefaultLevel, HuffmanOnly, 164252, 0xa8e103e8},
	} {
		z := newDeflater(t, want.level, want.strategy, false)
		for range 2 {
			got := deflate(z, data, Finish, 4096)
			if len(got) != want.size || crc32.ChecksumIEEE(got) != want.crc {
				t.Errorf("level %d, strategy %d: %d bytes with CRC %#x", want.level, want.strategy, len(got), crc32.ChecksumIEEE(got))
			}
			z.Reset()
		}
	}
}

func TestSyncFlushDeliversEverythingOnce(t *testing.T) {
	z := newDeflater(t, DefaultLevel, DefaultStrategy, true)
	if got := deflate(z, []byte("aaaaaaaaaa"), SyncFlush, 64); string(got) != "\x4a\x4c\x84\x01\x00\x00\x00\x00\xff\xff" {
		t.Errorf("got % x", got)
	}
	if got := deflate(z, nil, SyncFlush, 64); len(got) != 0 {
		t.Errorf("a second flush wrote % x", got)
	}
}

func TestFullFlushAllowsAFreshStart(t *testing.T) {
	data, z := sample(5000), newDeflater(t, 6, DefaultStrategy, true)
	deflate(z, data, FullFlush, 512)
	if got, _, err := inflate(NewInflater(true), deflate(z, data, Finish, 512), 100, 100); !bytes.Equal(got, data) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestChangingParamsMidway(t *testing.T) {
	data, z := sample(400_000), newDeflater(t, 6, DefaultStrategy, false)
	var stream []byte
	buffer := make([]byte, 700)
	for i, level := range []int{0, 9, 1, 0, 2, 5, 0, 4} {
		stream = append(stream, deflate(z, data[i*50_000:][:50_000], NoFlush, 700)...)
		for done := false; !done; {
			var p Progress
			p, done, _ = z.SetParams(buffer, nil, level, Strategy(i%3))
			stream = append(stream, buffer[:p.Written]...)
		}
	}
	stream = append(stream, deflate(z, nil, Finish, 700)...)
	if got, _, err := inflate(NewInflater(false), stream, 5000, 5000); !bytes.Equal(got, data) || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if err := new(Deflater).Renew(10, DefaultStrategy, false); err == nil {
		t.Error("level 10 was accepted")
	}
}

func TestDictionary(t *testing.T) {
	dictionary := sample(40_000)
	data, z := dictionary[30_000:], newDeflater(t, 6, DefaultStrategy, false)
	if err := z.SetDictionary(dictionary); err != nil {
		t.Fatal(err)
	}
	id, stream := z.Adler(), deflate(z, data, Finish, 512)
	if err := z.SetDictionary(dictionary); len(stream) > 200 || !errors.Is(err, ErrDictionaryUnexpected) {
		t.Errorf("%d bytes; a late dictionary gave %v", len(stream), err)
	}
	reader := NewInflater(false)
	if p, _ := reader.Inflate(nil, stream); p != (Progress{Read: 6, NeedsDictionary: true}) || reader.Adler() != id {
		t.Fatalf("got %+v, asking for %#x", p, reader.Adler())
	}
	if wrong, right := reader.SetDictionary(data), reader.SetDictionary(dictionary); !errors.Is(wrong, ErrDictionaryMismatch) || right != nil {
		t.Fatalf("got %v, then %v", wrong, right)
	}
	if got, _, err := inflate(reader, stream[6:], 50, 50); !bytes.Equal(got, data) || reader.Adler() != z.Adler() {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(sample(2000), uint8(6), uint8(7))
	f.Fuzz(func(t *testing.T, data []byte, setting, piece uint8) {
		stream := deflate(newDeflater(t, int(setting%10), Strategy(setting/10%3), false), data, Finish, int(piece)+1)
		if got, _, err := inflate(NewInflater(false), stream, int(piece)+1, int(setting)+1); !bytes.Equal(got, data) || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func BenchmarkDeflate(b *testing.B) {
	data := sample(1 << 20)
	for _, level := range []int{1, 6} {
		b.Run(fmt.Sprint("level", level), func(b *testing.B) {
			z := newDeflater(b, level, DefaultStrategy, true)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				z.Reset()
				deflate(z, data, Finish, 8192)
			}
		})
	}
}
