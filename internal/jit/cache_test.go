package jit

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/amd64"
)

func TestCodeCacheReusesWhatItFrees(t *testing.T) {
	const size = 64 << 10
	cache := &codeCache{linker: amd64.Target{}, space: extent{codeAlign, size}, free: []extent{{codeAlign, size}}}
	cache.memory.Writable = make([]byte, size)
	random, added := rand.New(rand.NewPCG(3, 4)), 0
	for id := 1; id <= 5000; id++ {
		method, text := &compiled{Method: new(code.Method), id: id}, slices.Repeat([]byte{byte(id)}, 1+random.IntN(900))
		if err := cache.add(method, text, nil); err == nil {
			added += len(text)
			continue
		} else if !errors.Is(err, errCacheFull) || !cache.wantsSweep() {
			t.Fatalf("%v, and wanting a sweep is %v", err, cache.wantsSweep())
		}
		for _, m := range cache.methods {
			last := m.address + heap.Addr(m.size) - 1
			if cache.owner(m.address) != m || cache.owner(last) != m || cache.memory.Writable[last-heap.CodeStart] != byte(m.id) {
				t.Fatalf("method %d has been overwritten", m.id)
			}
		}
		cache.retain(func(*compiled) bool { return random.IntN(2) == 0 })
	}
	if added < 20*size {
		t.Errorf("only %d bytes found room", added)
	}
}
