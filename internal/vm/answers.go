package vm

import (
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/heap"
)

// AnswerTable is a class's cache of questions that take a search: "which method does this
// interface method select?" and "is this class a supertype?". Filling it on demand means
// that linking builds no interface tables.
//
// The word holds the Addr of the entries in its low half, and the mask of their byte
// offsets in its high half. An entry is eight bytes: the MethodID or ClassID asked about,
// then the answer. A search starts at byte offset AnswerHash(key)&mask, and goes on, wrapping
// round, to the key or to an empty entry. Entries are removed only while the world is stopped.
type AnswerTable struct{ word atomic.Uint64 }

// The answers to a subtype question.
const (
	AnswerYes = 1
	AnswerNo  = 2
)

// The parameters of AnswerHash, which generated code computes too.
const (
	AnswerMultiplier = 0x9E3779B1
	AnswerShift      = 12
)

// AnswerHash says where the search for a key starts.
func AnswerHash(key uint32) uint32 { return key * AnswerMultiplier >> AnswerShift }

// Find returns the answer for key, or zero if there is none yet.
func (a *AnswerTable) Find(s heap.Space, key uint32) uint32 {
	word := a.word.Load()
	for at := AnswerHash(key); ; at += 8 {
		entry := heap.At[atomic.Uint64](s, heap.Addr(uint32(word)+at&uint32(word>>32))).Load()
		if uint32(entry) == key || entry == 0 {
			return uint32(entry >> 32)
		}
	}
}

// Word returns the table's address and mask.
func (a *AnswerTable) Word() uint64 { return a.word.Load() }

// remember adds an answer. Tables stay at most half full, so searches are short and end.
// With no room for a bigger table the answer is simply worked out again next time.
func (c *Class) remember(key, answer uint32) {
	vm := c.VM
	vm.answersLock.Lock()
	defer vm.answersLock.Unlock()
	if c.Answers.Find(vm.Space, key) != 0 {
		return
	}
	word := c.Answers.word.Load()
	entries := c.answerEntries()
	if c.answerCount++; int(c.answerCount) > len(entries)/2 {
		grown, addr, err := newRecords[atomic.Uint64](vm, c.Arena, max(8, 4*len(entries)))
		if err != nil {
			return
		}
		for i := range entries {
			if entry := entries[i].Load(); entry != 0 {
				placeAnswer(grown, entry)
			}
		}
		entries, word = grown, uint64(addr)|uint64(len(grown)-1)*8<<32
	}
	placeAnswer(entries, uint64(key)|uint64(answer)<<32)
	c.Answers.word.Store(word)
}

func (c *Class) answerEntries() []atomic.Uint64 {
	word := c.Answers.word.Load()
	return heap.SliceAt[atomic.Uint64](c.VM.Space, heap.Addr(word), int(word>>32/8+1))
}

// Questions returns the classes and the interface methods that c has answers about.
func (c *Class) Questions() (classes []ClassID, methods []MethodID) {
	entries := c.answerEntries()
	for i := range entries {
		if entry := entries[i].Load(); entry>>32 > AnswerNo {
			methods = append(methods, MethodID(entry))
		} else if entry != 0 {
			classes = append(classes, ClassID(entry))
		}
	}
	return classes, methods
}

// forgetDeadAnswers drops the questions about classes that are being unloaded. The answers are c's own supertypes.
func (c *Class) forgetDeadAnswers() {
	entries, anyDead := c.answerEntries(), false
	for i := range entries {
		anyDead = anyDead || c.VM.Heap.HasDied(heap.Addr(entries[i].Load()))
	}
	if !anyDead {
		return
	}
	var kept []uint64
	for i := range entries {
		if entry := entries[i].Swap(0); entry != 0 && !c.VM.Heap.HasDied(heap.Addr(entry)) {
			kept = append(kept, entry)
		}
	}
	for _, entry := range kept {
		placeAnswer(entries, entry)
	}
	c.answerCount = uint32(len(kept))
}

func placeAnswer(entries []atomic.Uint64, entry uint64) {
	for i := int(AnswerHash(uint32(entry)) / 8); ; i++ {
		if entries[i&(len(entries)-1)].CompareAndSwap(0, entry) {
			return
		}
	}
}
