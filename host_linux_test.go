package bromo_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/platform"
)

// usage is what the process holds.
type usage struct{ goroutines, descriptors, mappings, residentMB, heapMB int }

func measureUsage() (u usage) {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	return usage{
		runtime.NumGoroutine(), len(must(os.ReadDir("/proc/self/fd"))), bytes.Count(must(os.ReadFile("/proc/self/maps")), []byte("\n")),
		resident * os.Getpagesize() >> 20, int(stats.HeapAlloc >> 20),
	}
}

// staysLevel allows for what Go's runtime keeps, which is less than a mapping or a megabyte for each round.
func staysLevel(t *testing.T, rounds int, round func()) {
	round()
	before := measureUsage()
	for range rounds {
		round()
	}
	for patience := 200; ; patience-- { // goroutines end just after they have said so
		after := measureUsage()
		if after.goroutines <= before.goroutines && after.descriptors <= before.descriptors && after.heapMB <= before.heapMB+2 &&
			(platform.DetectsRaces || after.mappings <= before.mappings+15 && after.residentMB <= before.residentMB+15) {
			return
		} else if patience == 0 {
			t.Fatalf("the process went from %+v to %+v", before, after)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAThousandVMsLeaveNothing(t *testing.T) {
	rounds := 1000
	if platform.DetectsRaces {
		rounds = 20
	}
	staysLevel(t, rounds, func() {
		vm := must(bromo.New(ctx, bromo.Config{}))
		gives(t, "ff", classIn(vm, "java.lang.Integer"), "toHexString", 255)
		check(vm.Close())
	})
}

func TestVMsWithBusyThreadsLeaveNothing(t *testing.T) {
	staysLevel(t, 16, func() {
		stdin, writer := io.Pipe()
		vm := must(bromo.New(ctx, bromo.Config{ClassFS: classes, Stdin: stdin}))
		must(classIn(vm, "java.io.FileInputStream").New(ctx, os.DevNull))
		must(classIn(vm, "java.nio.ByteBuffer").Call(ctx, "allocateDirect", 4<<20))
		must(classIn(vm, "Stuck").Call(ctx, "inBackground", strings.Fields("sleep await park monitor accept pipe select watch child stdin spin")))
		check(vm.Close())
		check(writer.Close())
	})
}

func TestStandardStreamsAreTheVMsOwn(t *testing.T) {
	identify := func() (files []string) {
		for fd := range 3 {
			files = append(files, must(os.Readlink(fmt.Sprint("/proc/self/fd/", fd))))
		}
		return files
	}
	before := identify()
	var stdout, stderr strings.Builder
	vm := newVM(t, bromo.Config{Stdin: strings.NewReader("€ in\n"), Stdout: &stdout, Stderr: &stderr})
	must(classIn(vm, "Streams").Call(ctx, "echo"))
	check(vm.Close())
	if after := identify(); stdout.String() != "€ in\nchannel" || stderr.String() != "é" || !slices.Equal(before, after) {
		t.Errorf("got %q and %q, and the descriptors went from %v to %v", &stdout, &stderr, before, after)
	}
}

func TestFileNamesAreInUTF8WithNoLocale(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	t.Setenv("BROMO_CACHE", t.TempDir())
	dir := filepath.Join(t.TempDir(), "火山 é")
	check(os.CopyFS(dir, classes))
	for _, options := range [][]string{nil, nil, {"--cache=off"}} { // which save the image, start from it, and boot
		vm := must(bromo.New(ctx, bromo.Config{ClassPath: []string{dir}, Options: options}))
		gives(t, 3, classIn(vm, "Subject"), "add", 1, 2)
		gives(t, []string{"火山 é"}, must(classIn(vm, "java.io.File").New(ctx, filepath.Dir(dir))), "list")
		gives(t, dir, must(bromo.Call[*bromo.Object](ctx, classIn(vm, "java.nio.file.Path"), "of", dir)), "toString")
		check(vm.Close())
	}
}

func TestSignalsStayTheHosts(t *testing.T) {
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGTERM)
	defer signal.Stop(received)
	vm := newVM(t, bromo.Config{})
	term := must(classIn(vm, "sun.misc.Signal").New(ctx, "TERM"))
	must(classIn(vm, "sun.misc.Signal").Call(ctx, "handle", term, func(*bromo.Object) { t.Error("Java got the signal") }))
	check(syscall.Kill(os.Getpid(), syscall.SIGTERM))
	<-received
	gives(t, 1000, classIn(vm, "Memory"), "churn", 1000)
	if debug.SetPanicOnFault(false) {
		t.Error("a call has changed what a fault does")
	}
}

// whileJavaSpins runs f once a loop has been optimised.
func whileJavaSpins(t *testing.T, f func()) {
	stuck := classIn(newVM(t, bromo.Config{Options: []string{"-Xbatch"}}), "Stuck")
	ctx, cancel := context.WithCancel(ctx)
	fails(t, failure(stuck.Call(ctx, "spinHot", func() {
		go func() {
			defer cancel()
			f()
		}()
	})), context.Canceled, "")
}

func TestTheHostRunsBesideASpinningLoop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	whileJavaSpins(t, func() {
		// runtime.GC would yield once for each span that it sweeps, beside any busy goroutine.
		var before, now debug.GCStats
		var garbage []byte
		for debug.ReadGCStats(&before); now.NumGC < before.NumGC+2; debug.ReadGCStats(&now) {
			<-time.After(time.Millisecond)
			garbage = make([]byte, 32<<20+len(garbage)%2)
		}
	})
}

func TestTheHostCanBeProfiled(t *testing.T) {
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		t.Skip(err)
	}
	whileJavaSpins(t, func() {
		var start, now syscall.Rusage
		for check(syscall.Getrusage(syscall.RUSAGE_SELF, &start)); now.Utime.Nano()-start.Utime.Nano() < 200e6; time.Sleep(10 * time.Millisecond) {
			check(syscall.Getrusage(syscall.RUSAGE_SELF, &now))
		}
	})
	pprof.StopCPUProfile()
	if text := must(io.ReadAll(must(gzip.NewReader(&profile)))); !bytes.Contains(text, []byte("_ExternalCode")) && !bytes.Contains(text, []byte("bromo/internal/")) {
		t.Error("the profile has no sample of Java")
	}
}
