package misc

import (
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// closeScope returns once no thread can still be using the memory of a shared arena. The library
// has marked it closed, and each access checks that mark first. So it is enough to see every
// other thread outside an access once, and to tell its compiled code, which may have checked already for
// accesses to come.
func closeScope(t *vm.Thread, a vm.Args) (vm.Value, error) {
	accessors := a.Method().Class
	for _, other := range t.VM.Threads() {
		for busy := other != t; busy; {
			t.Suspend(other, func() {
				other.ArenasClosed++
				busy = inScopedAccess(other, accessors)
			})
			if busy {
				t.Blocking(platform.Yield)
			}
		}
	}
	return 0, nil
}

func inScopedAccess(t *vm.Thread, accessors *vm.Class) bool {
	for frame := range t.Frames() {
		if frame.Method.Class != accessors {
			continue
		}
		for annotation := range accessors.File.AnnotationTypes(frame.Method.Attributes) {
			if annotation == "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;" {
				return true
			}
		}
	}
	return false
}
