// Package system gathers the native methods that reach the operating system: files,
// sockets, processes, signals and compression. It holds no state: a table is built when
// its class first calls a native method, and all that outlives a call is in the Host.
package system

import (
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/inet"
	"github.com/bromo-vm/bromo/internal/native/javaio"
	"github.com/bromo-vm/bromo/internal/native/nioch"
	"github.com/bromo-vm/bromo/internal/native/niofs"
	"github.com/bromo-vm/bromo/internal/native/prefs"
	"github.com/bromo-vm/bromo/internal/native/process"
	"github.com/bromo-vm/bromo/internal/native/sockets"
	"github.com/bromo-vm/bromo/internal/native/zip"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives returns the native methods of a class, or nil if it has none here.
func Natives(h *host.Host, class string) vm.Natives {
	for _, find := range []func(*host.Host, string) vm.Natives{
		javaio.Natives, process.Natives, niofs.Natives, nioch.Natives, zip.Natives,
		sockets.Natives, inet.Natives, prefs.Natives,
	} {
		if natives := find(h, class); natives != nil {
			return natives
		}
	}
	return nil
}
