package launch

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/bromo-vm/bromo/internal/native/management"
	"github.com/bromo-vm/bromo/internal/vm"
)

// dumpThreadsOnQuit answers each SIGQUIT, which is what Ctrl-\ sends, with a thread dump. It does not return.
func dumpThreadsOnQuit(machine *vm.VM, out io.Writer) {
	quits := make(chan os.Signal, 1)
	signal.Notify(quits, syscall.SIGQUIT)
	for range quits {
		t, err := machine.NewThread(0)
		if err != nil {
			continue
		}
		var dump string
		t.Guard(func() {
			t.BecomeRunning()
			dump = management.ThreadDump(t)
		})
		t.Detach()
		_, _ = io.WriteString(out, dump) // a dump must not stop the program
	}
}
