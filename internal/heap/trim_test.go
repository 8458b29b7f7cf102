package heap

import "testing"

func TestMemoryGoesBackAfterASpike(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 512 << 20, Verify: true}, 2)
	w.roots[0] = w.newInstance(w.node, 7)
	w.roots[1] = w.newArray(w.byteArray, 2*WorthTrimming)
	w.collect(Request{Full: true, Trim: true})
	expect(t, "a footprint that holds the array", w.Footprint() >= 2*WorthTrimming, true)
	w.roots[1] = 0
	w.collect(Request{Full: true})
	expect(t, "the footprint afterwards", w.Footprint() <= smallestHeadroom, true)
	expect(t, "what was live", w.value(w.roots[0]), 7)
	for range 200_000 {
		w.prepend(0, w.newInstance(w.node, 0))
	}
	w.verify()
}
