// Package process implements the native methods that concern this process and others:
// the environment, signals, child processes and process handles.
//
// Invariant: every descriptor of the VM is closed on exec, so a child gets none but its
// three streams.
package process

import (
	"os"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	switch class {
	case "jdk/internal/misc/Signal":
		return signalNatives(h)
	case "java/lang/ProcessEnvironment":
		return vm.Natives{"environ": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return environment(h, t) }}
	case "java/lang/ProcessImpl":
		return vm.Natives{
			"init":        glue.Nothing,
			"forkAndExec": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return forkAndExec(h, t, a) },
		}
	case "java/lang/ProcessHandleImpl":
		return newTable().handleNatives()
	case "java/lang/ProcessHandleImpl$Info":
		return vm.Natives{"initIDs": glue.Nothing, "info0": newTable().describe}
	case "com/sun/security/auth/module/UnixSystem":
		return vm.Natives{"getUnixInfo": describeUser}
	}
	return nil
}

// environment returns names and values, by turns.
func environment(h *host.Host, t *vm.Thread) (vm.Value, error) {
	var parts []string
	for _, entry := range h.Environ() {
		if name, value, ok := strings.Cut(entry, "="); ok {
			parts = append(parts, name, value)
		}
	}
	return vm.Returning(t.NewRefArray(t.VM.Known.Arrays[classfile.Byte], len(parts), func(i int) (heap.Ref, error) {
		return posix.NewBytes(t, parts[i])
	}))
}

// describeUser fills in who the process runs as.
func describeUser(t *vm.Thread, a vm.Args) (vm.Value, error) {
	system, uid := t.Hold(a.Ref(0)), os.Getuid()
	*vm.FieldOf[int](t.VM, system.Ref(), "uid") = uid
	*vm.FieldOf[int](t.VM, system.Ref(), "gid") = os.Getgid()
	groups, _ := os.Getgroups() // then there are none to tell of
	if err := posix.SetField(t, system, "groups")(vm.NewArrayOf(t, classfile.Long, groups)); err != nil {
		return 0, err
	}
	var name string
	if t.Blocking(func() { name = posix.UserName(uint32(uid)) }); name == "" {
		return 0, nil
	}
	return 0, posix.SetField(t, system, "username")(posix.Decode(t, name))
}
