package zlib

const (
	maxStored = 1<<16 - 1
	// maxPendingStored bounds a block, with its header, that waits for room in dst.
	maxPendingStored = 1 << 16
)

// store is level 0. Blocks go straight to dst while it has room for large ones,
// so their sizes depend on the sizes of the caller's buffers.
func (z *Deflater) store(flush Flush) outcome {
	input := z.src
	last := z.storeDirectly(flush)
	z.remember(input[:len(input)-len(z.src)])
	switch {
	case last:
		return ended
	case flush != NoFlush && flush != Finish && len(z.src) == 0 && z.pos == z.blockStart:
		return flushed
	}
	return z.storeThroughWindow(flush)
}

func (z *Deflater) storeDirectly(flush Flush) (last bool) {
	for !last {
		held := z.text[z.blockStart:z.pos]
		available := len(held) + len(z.src)
		size := min(maxStored, available, len(z.dst)-z.blocks.storedHeaderSize())
		completesFlush := size == available && (flush == Finish || flush != NoFlush && size > 0)
		if size < windowSize && !completesFlush {
			return false
		}
		last = flush == Finish && size == available
		z.blocks.writeStoredHeader(size, last)
		z.drain()
		n := copy(z.dst[:size], held)
		z.blockStart += n
		z.consume(copy(z.dst[n:size], z.src))
		z.dst = z.dst[size:]
	}
	return true
}

// remember adds text that bypassed the window to the history, in case the level changes.
func (z *Deflater) remember(text []byte) {
	switch {
	case len(text) == 0:
		return
	case len(text) >= windowSize:
		text = text[len(text)-windowSize:]
		z.pos, z.missedSlides = 0, 2
	case z.pos+len(text) >= 2*windowSize:
		z.slideText()
		z.missedSlides++
	}
	z.hold(text)
	z.blockStart = z.pos
}

// hold appends as much text to the window as fits, without indexing it.
func (z *Deflater) hold(text []byte) int {
	n := copy(z.text[z.pos:2*windowSize], text)
	z.pos += n
	z.unindexed = min(z.unindexed+n, windowSize)
	return n
}

func (z *Deflater) storeThroughWindow(flush Flush) outcome {
	if z.pos+len(z.src) > 2*windowSize && z.blockStart >= windowSize {
		z.slideText()
		z.missedSlides++
	}
	z.consume(z.hold(z.src))
	held := z.text[z.blockStart:z.pos]
	size := min(len(held), maxPendingStored-z.blocks.storedHeaderSize())
	isAll := size == len(held) && len(z.src) == 0
	last := isAll && flush == Finish
	if size >= windowSize || last || isAll && flush != NoFlush && size > 0 {
		z.blocks.writeStored(held[:size], last)
		z.blockStart += size
		z.drain()
	}
	if last {
		return endedStalled
	}
	return stalled
}
