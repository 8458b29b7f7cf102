package compare

import "slices"

// Point says how many things had happened by a time.
type Point struct {
	Time  Milliseconds `json:"ms"`
	Count int          `json:"count"`
}

// curve records a growing count in bounded space: when it is full, it keeps every other point.
type curve struct {
	kept   []Point
	last   Point
	stride int // the least step in count from one kept point to the next
}

const mostPoints = 128

func (c *curve) add(at Milliseconds, more int) {
	c.last = Point{max(at, c.last.Time), c.last.Count + more}
	if n := len(c.kept); n == 0 || c.last.Count >= c.kept[n-1].Count+c.stride {
		c.kept = append(c.kept, c.last)
	}
	if len(c.kept) == mostPoints {
		for i := range mostPoints / 2 {
			c.kept[i] = c.kept[2*i]
		}
		c.kept, c.stride = c.kept[:mostPoints/2], c.last.Count/(mostPoints/2)
	}
}

func (c *curve) points() []Point {
	if len(c.kept) == 0 {
		return nil
	}
	return slices.Compact(append(c.kept, c.last))
}
