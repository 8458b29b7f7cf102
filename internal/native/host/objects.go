package host

import (
	"sync"
	"sync/atomic"
)

// objects lets Java hold Go values by number, where it would hold the address of a C structure.
type objects struct {
	byID   sync.Map
	lastID atomic.Int64
}

// Keep holds on to a value until Drop, and returns its number, which is never zero.
func (h *Host) Keep(value any) int64 {
	id := h.objects.lastID.Add(1)
	h.objects.byID.Store(id, value)
	return id
}

// Kept returns the value of type T that has this number, if there is one.
func Kept[T any](h *Host, id int64) (T, bool) {
	held, _ := h.objects.byID.Load(id)
	value, ok := held.(T)
	return value, ok
}

// Drop lets go of a value.
func (h *Host) Drop(id int64) { h.objects.byID.Delete(id) }

func (o *objects) clear() { o.byID.Clear() }
