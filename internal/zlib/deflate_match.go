package zlib

// farForShortMatch is the distance beyond which three literals cost less than a match.
const farForShortMatch = 4096

// refill tries to bring want bytes into view. It reports whether to go on
// compressing: with fewer, only a flush is reason enough.
func (z *Deflater) refill(want int, flush Flush) bool {
	z.consume(z.fill(z.src))
	return z.ahead >= want || z.ahead > 0 && flush != NoFlush
}

// closeBlock writes the open block, and reports whether dst has room left.
func (z *Deflater) closeBlock(last bool) bool {
	var text []byte
	if z.blockStart >= 0 {
		text = z.text[z.blockStart:z.pos]
	}
	z.blocks.writeBlock(text, last)
	z.blockStart = z.pos
	z.drain()
	return len(z.dst) > 0
}

// closeInput ends a method that has run out of input.
func (z *Deflater) closeInput(flush Flush, unindexed int) outcome {
	if flush == NoFlush {
		return stalled
	}
	if z.deferred {
		z.blocks.addLiteral(z.text[z.pos-1])
		z.deferred = false
	}
	z.unindexed = min(z.pos, unindexed)
	switch {
	case flush == Finish && z.closeBlock(true):
		return ended
	case flush == Finish:
		return endedStalled
	case z.blocks.isEmpty() || z.closeBlock(false):
		return flushed
	}
	return stalled
}

func (z *Deflater) compressLiterals(flush Flush) outcome {
	for z.ahead > 0 || z.refill(1, flush) {
		z.matchLength = 0
		z.blocks.addLiteral(z.text[z.pos])
		z.advance(1)
		if z.blocks.isFull() && !z.closeBlock(false) {
			return stalled
		}
	}
	return z.closeInput(flush, 0)
}

// compressGreedily takes each match as it finds it.
func (z *Deflater) compressGreedily(flush Flush) outcome {
	for z.ahead >= minAhead || z.refill(minAhead, flush) {
		if candidate := z.candidate(); candidate != 0 {
			z.matchLength = z.search(candidate, &z.effort)
		}
		if length := z.matchLength; length >= minMatch {
			z.blocks.addMatch(length, z.pos-z.matchStart)
			if length <= z.effort.lazy && z.ahead-length >= minMatch {
				for pos := z.pos + 1; pos < z.pos+length; pos++ {
					z.index(pos)
				}
			}
			z.advance(length)
			z.matchLength = 0
		} else {
			z.blocks.addLiteral(z.text[z.pos])
			z.advance(1)
		}
		if z.blocks.isFull() && !z.closeBlock(false) {
			return stalled
		}
	}
	return z.closeInput(flush, minMatch-1)
}

// compressLazily takes a match only if the next position has no longer one.
func (z *Deflater) compressLazily(flush Flush) outcome {
	for z.ahead >= minAhead || z.refill(minAhead, flush) {
		heldStart, heldLength := z.matchStart, z.matchLength
		z.lengthToBeat, z.matchLength = heldLength, noMatch
		if candidate := z.candidate(); candidate != 0 && heldLength < z.effort.lazy {
			z.matchLength = z.search(candidate, &z.effort)
			if z.matchLength <= 5 && z.strategy == Filtered || z.matchLength == minMatch && z.pos-z.matchStart > farForShortMatch {
				z.matchLength = noMatch
			}
		}
		switch {
		case heldLength >= minMatch && z.matchLength <= heldLength:
			z.blocks.addMatch(heldLength, z.pos-1-heldStart)
			for pos, end := z.pos+1, z.pos+min(heldLength-1, z.ahead-minMatch+1); pos < end; pos++ {
				z.index(pos)
			}
			z.advance(heldLength - 1)
			// zlib leaves the length to beat at 0, and a change to a greedy level can tell.
			z.matchLength, z.lengthToBeat, z.deferred = noMatch, 0, false
			if z.blocks.isFull() && !z.closeBlock(false) {
				return stalled
			}
		case z.deferred:
			z.blocks.addLiteral(z.text[z.pos-1])
			if z.blocks.isFull() {
				z.closeBlock(false)
			}
			z.advance(1)
			if len(z.dst) == 0 {
				return stalled
			}
		default:
			z.deferred = true
			z.advance(1)
		}
	}
	return z.closeInput(flush, minMatch-1)
}
