// Embedding times the Go API: beside cgo and JNI on HotSpot, beside bromo's command line, and by itself.
// Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/classpath"
)

const folder = "./bench/embedding"

func main() {
	command := flag.String("bromo", "bin/bromo", "the bromo `command`")
	tables := flag.String("tables", "jni,command,api", "which tables to print; jni needs a C compiler")
	child := flag.String("child", "", "be the bromo side of one measurement, on the `classes` in a folder")
	flag.Parse()
	log.SetFlags(0)
	if *child != "" {
		runChild(*child, flag.Arg(0))
		return
	}
	dir := must(os.MkdirTemp("", "bromo-embedding"))
	defer func() { check(os.RemoveAll(dir)) }()
	check(errors.Join(os.Setenv("BROMO_CACHE", filepath.Join(dir, "cache")), os.Setenv("BROMO_LEARN", "off")))
	output(exec.Command(*command, "compile", "-d", dir, folder+"/Work.java"))
	for table := range strings.SplitSeq(*tables, ",") {
		switch table {
		case "jni":
			compareWithJNI(dir)
		case "command":
			compareWithCommand(*command, dir)
		case "api":
			timeAPI(dir)
		default:
			log.Panicf("there is no table %s", table)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func output(command *exec.Cmd) []string {
	command.Stderr = os.Stderr
	return strings.Fields(string(must(command.Output())))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// runChild prints what the program in jni does, or else the result of the long computation.
func runChild(classes, what string) {
	ctx, start := context.Background(), time.Now()
	vm := must(bromo.New(ctx, bromo.Config{ClassPath: []string{classes}}))
	ready := time.Since(start)
	defer func() { check(vm.Close()) }()
	work := must(vm.Class(ctx, "Work"))
	if what == "compute" {
		fmt.Println(must(work.Call(ctx, "compute")))
		return
	}
	add, calls := must(bromo.Func2[int32, int32, int32](ctx, work, "add")), must(strconv.Atoi(what))
	for range 2 { // the first warms up
		var sum int32
		start = time.Now()
		for range calls {
			sum = must(add(ctx, sum, 1))
		}
		if int(sum) != calls {
			log.Panicf("the sum is %d", sum)
		}
	}
	fmt.Println(ready.Nanoseconds(), float64(time.Since(start).Nanoseconds())/float64(calls))
}

func child(classes, what string) *exec.Cmd {
	return exec.Command(must(os.Executable()), "-child", classes, what)
}

// compareWithJNI has the two sides take turns, each time in a new process.
func compareWithJNI(dir string) {
	home, jni := must(classpath.FindJDK(os.Getenv)).Home, filepath.Join(dir, "jni")
	build := exec.Command("go", "build", "-tags", "jni", "-o", jni, folder+"/jni")
	build.Env = append(os.Environ(), "CGO_ENABLED=1",
		fmt.Sprintf("CGO_CFLAGS=-O2 '-I%s/include' '-I%[1]s/include/linux'", home),
		fmt.Sprintf("CGO_LDFLAGS='-L%s/lib/server' '-Wl,-rpath,%[1]s/lib/server' -ljvm", home))
	output(build)
	fmt.Printf("The first VM of this executable, which fills the cache, takes %.0f ms.\n\n", must(strconv.ParseFloat(output(child(dir, "0"))[0], 64))/1e6)
	fmt.Println("| | bromo | cgo and JNI | Ratio |\n|---|---|---|---|")
	for field, row := range []struct {
		name, calls, unit string
		runs              int
		scale             float64
	}{{"A new VM", "0", "ms", 21, 1e6}, {"A typed call of a static `int` method", "1000000", "ns", 5, 1}} {
		var ours, theirs []float64
		for range row.runs {
			ours = append(ours, must(strconv.ParseFloat(output(child(dir, row.calls))[field], 64))/row.scale)
			theirs = append(theirs, must(strconv.ParseFloat(output(exec.Command(jni, dir, row.calls))[field], 64))/row.scale)
		}
		fmt.Printf("| %s | %.1f %s | %.1f %[3]s | %.2[5]f |\n", row.name, median(ours), row.unit, median(theirs), median(ours)/median(theirs))
	}
	fmt.Println()
}

// compareWithCommand gives both sides the class library's image with its code.
func compareWithCommand(command, dir string) {
	output(exec.Command(command, "cache", "warm"))
	check(bromo.Precompile(bromo.Config{}))
	var seconds [2][]float64
	for range 3 {
		var results [2][]string
		for i, side := range []*exec.Cmd{child(dir, "compute"), exec.Command(command, "-cp", dir, "Work")} {
			start := time.Now()
			results[i] = output(side)
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
		if !slices.Equal(results[0], results[1]) {
			log.Panicf("the results differ: %v", results)
		}
	}
	fmt.Printf("A long computation takes %.2f s through the API, and %.2f s from the command line.\n\n", median(seconds[0]), median(seconds[1]))
}
