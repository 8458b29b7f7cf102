package launch

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Driver is Go code that takes the place of a main class.
type Driver interface {
	// Attach sees the VM before it starts.
	Attach(*vm.VM)
	// Main runs on the main thread, once the class library is up.
	Main(*vm.Thread) error
}

// RunDriver is Run with a driver in place of the program that opts name.
func RunDriver(opts *options.Options, jdk classpath.JDK, driver Driver) (exitStatus int, err error) {
	return (&launcher{opts: opts, main: driver.Main}).runAttached(jdk, driver.Attach)
}

// Watch is Run for a tool that listens to events: attach sees the VM before it starts, and no saved code is used.
func Watch(opts *options.Options, jdk classpath.JDK, attach func(*vm.VM)) (exitStatus int, err error) {
	opts.Watched = true
	return (&launcher{opts: opts, source: source.Start(opts, jdk)}).runAttached(jdk, attach)
}

func (l *launcher) runAttached(jdk classpath.JDK, attach func(*vm.VM)) (exitStatus int, err error) {
	return l.run(func() (*vm.VM, *image.Image, error) {
		machine, saved, err := l.restoreOrCreate(jdk)
		if err == nil {
			attach(machine)
		}
		return machine, saved, err
	})
}
