package zlib

import (
	"encoding/binary"
	"fmt"
	"hash"
	"hash/adler32"
)

// DefaultLevel stands for level 6. Levels go from 0 (store) to 9 (smallest).
const DefaultLevel = -1

// Strategy says which matches are worth using. The values are java.util.zip.Deflater's.
type Strategy int32

// The strategies.
const (
	DefaultStrategy Strategy = iota
	Filtered                 // none shorter than six bytes
	HuffmanOnly              // none
)

// Flush says how much of the input so far must reach the output. The values are
// java.util.zip.Deflater's, and each asks for more than those before it.
type Flush int32

// The kinds of flush.
const (
	NoFlush    Flush = iota
	blockFlush       // end the block, but not the byte
	SyncFlush        // all of it, up to a byte boundary
	FullFlush        // and what follows does not refer to it
	Finish           // and the stream ends

	// Two values of Deflater.lastFlush, after which any flush has work to do.
	interrupted Flush = -1
	notStarted  Flush = -2
)

// effort holds the limits of a level's search for matches.
type effort struct {
	good  int // search a quarter as far when a match this long is already in hand
	lazy  int // lazy levels take a match this long at once; greedy ones index no longer one
	nice  int // stop searching at this length
	chain int // candidates to try
}

func effortOf(level int) effort {
	return [...]effort{
		1: {4, 4, 8, 4}, 2: {4, 5, 16, 8}, 3: {4, 6, 32, 32},
		4: {4, 4, 16, 16}, 5: {8, 16, 32, 32}, 6: {8, 16, 128, 128},
		7: {8, 32, 128, 256}, 8: {32, 128, 258, 1024}, 9: {32, 258, 258, 4096},
	}[level]
}

// A method is a way of turning input into blocks.
type method uint8

const (
	storing method = iota
	greedy
	lazy
)

func methodOf(level int) method {
	switch {
	case level == 0:
		return storing
	case level <= 3:
		return greedy
	}
	return lazy
}

// An outcome says why a method returned.
type outcome uint8

const (
	stalled      outcome = iota // it needs more input, or more room
	flushed                     // all input is in blocks
	endedStalled                // the last block is written but not delivered
	ended
)

type deflatePhase uint8

const (
	beforeHeader deflatePhase = iota
	beforeLastBlock
	beforeTrailer
	afterTrailer
)

// Deflater compresses one stream at a time.
type Deflater struct {
	raw       bool
	level     int
	strategy  Strategy
	effort    effort
	checksum  hash.Hash32
	phase     deflatePhase
	lastFlush Flush

	// What is left of the current call's input and output.
	src, dst []byte

	window
	blocks blockWriter
}

// Renew readies a new or a used Deflater to write raw streams or wrapped ones.
func (z *Deflater) Renew(level int, strategy Strategy, raw bool) error {
	*z = Deflater{}
	z.raw, z.checksum = raw, adler32.New()
	z.Reset()
	_, _, err := z.SetParams(nil, nil, level, strategy)
	return err
}

// Reset prepares for a new stream, with the same level and strategy.
func (z *Deflater) Reset() {
	z.phase, z.lastFlush = beforeHeader, notStarted
	z.checksum.Reset()
	z.empty()
	z.blocks.reset()
}

// Adler returns the Adler-32 of the input so far; before any, of the
// dictionary. For a raw stream it stays 1.
func (z *Deflater) Adler() uint32 { return z.checksum.Sum32() }

// SetDictionary supplies text for matches to refer to. A wrapped stream takes it
// only at its start, and a raw one also straight after a flush.
func (z *Deflater) SetDictionary(dictionary []byte) error {
	if !z.raw && z.phase != beforeHeader || z.ahead != 0 {
		return ErrDictionaryUnexpected
	}
	z.sum(dictionary)
	if len(dictionary) >= windowSize {
		dictionary = dictionary[len(dictionary)-windowSize:]
		if z.raw {
			z.forget()
		}
	}
	z.preload(dictionary)
	return nil
}

// SetParams changes the level and the strategy. If that changes the method, src
// and all earlier input are first compressed the old way; done is false if dst
// was too small for that, and the call must then be repeated.
func (z *Deflater) SetParams(dst, src []byte, level int, strategy Strategy) (p Progress, done bool, err error) {
	if level == DefaultLevel {
		level = 6
	}
	if level < 0 || level > 9 || strategy < DefaultStrategy || strategy > HuffmanOnly {
		return p, false, fmt.Errorf("no compression level %d with strategy %d", level, strategy)
	}
	if z.lastFlush != notStarted && (strategy != z.strategy || methodOf(level) != methodOf(z.level)) {
		p = z.Deflate(dst, src, blockFlush)
		if p.Read < len(src) || z.blockStart != z.pos || z.ahead != 0 {
			return p, false, nil
		}
	}
	if level != 0 {
		z.catchUpIndex()
	}
	z.level, z.strategy, z.effort = level, strategy, effortOf(level)
	return p, true, nil
}

// Deflate compresses src into dst until one of them is used up. A flush is
// complete once a call leaves room in dst; Finish, once Finished is reported.
// Input after that is not read.
func (z *Deflater) Deflate(dst, src []byte, flush Flush) Progress {
	if len(dst) == 0 {
		return Progress{}
	}
	z.src, z.dst = src, dst
	finished := z.run(flush)
	p := Progress{Read: len(src) - len(z.src), Written: len(dst) - len(z.dst), Finished: finished}
	z.src, z.dst = nil, nil
	return p
}

func (z *Deflater) run(flush Flush) (finished bool) {
	repeated := len(z.src) == 0 && flush <= z.lastFlush && flush != Finish
	z.lastFlush = flush
	if z.blocks.hasPending() {
		if z.drain(); len(z.dst) == 0 {
			return z.interrupt()
		}
	} else if repeated {
		return false
	}
	if z.phase == beforeHeader {
		z.writeHeader()
		if z.drain(); z.blocks.hasPending() {
			return z.interrupt()
		}
	}
	if z.phase == beforeLastBlock && (len(z.src) > 0 || z.ahead > 0 || flush != NoFlush) {
		result := z.compress(flush)
		if result == flushed {
			z.markFlush(flush)
		} else if result != stalled {
			z.phase = beforeTrailer
		}
		if result != ended {
			return len(z.dst) == 0 && z.interrupt()
		}
	}
	if flush != Finish || len(z.src) > 0 {
		return false
	}
	if z.phase == beforeTrailer && !z.raw {
		z.blocks.writeBytes(binary.BigEndian.AppendUint32(nil, z.Adler()))
		z.drain()
	}
	z.phase = afterTrailer
	return !z.blocks.hasPending()
}

// interrupt notes that dst ran out, so that the same flush may be asked for again.
func (z *Deflater) interrupt() (finished bool) {
	z.lastFlush = interrupted
	return false
}

func (z *Deflater) compress(flush Flush) outcome {
	switch method := methodOf(z.level); {
	case method == storing:
		return z.store(flush)
	case z.strategy == HuffmanOnly:
		return z.compressLiterals(flush)
	case method == greedy:
		return z.compressGreedily(flush)
	}
	return z.compressLazily(flush)
}

// markFlush reaches a byte boundary by means of an empty stored block.
func (z *Deflater) markFlush(flush Flush) {
	if flush != blockFlush {
		z.blocks.writeStoredHeader(0, false)
	}
	if flush == FullFlush {
		z.forget()
	}
	z.drain()
}

func (z *Deflater) writeHeader() {
	z.phase = beforeLastBlock
	if z.raw {
		return
	}
	header := uint16(maxWindowField<<12 | methodDeflate<<8)
	switch { // two bits say roughly how hard the compressor tried
	case z.strategy == HuffmanOnly || z.level < 2:
	case z.level < 6:
		header |= 1 << 6
	case z.level == 6:
		header |= 2 << 6
	default:
		header |= 3 << 6
	}
	if z.pos != 0 {
		header |= hasDictionary
	}
	encoded := binary.BigEndian.AppendUint16(nil, header+headerModulus-header%headerModulus)
	if z.pos != 0 {
		encoded = binary.BigEndian.AppendUint32(encoded, z.Adler())
	}
	z.blocks.writeBytes(encoded)
	z.checksum.Reset()
}

func (z *Deflater) drain() { z.dst = z.dst[z.blocks.drainTo(z.dst):] }

// consume takes the first n bytes of the input.
func (z *Deflater) consume(n int) {
	z.sum(z.src[:n])
	z.src = z.src[n:]
}

func (z *Deflater) sum(data []byte) {
	if !z.raw {
		_, _ = z.checksum.Write(data)
	}
}
