// Command bench times bromo beside another JVM, on the programs in its folder, and prints the ratios.
//
//	go build -o bin/bromo ./cmd/bromo && go run ./bench -java /path/to/jdk-25/bin/java
//
// The two take turns on each program, so that both meet the same noise, and they must print the same result.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

//go:embed programs/*.java
var sources embed.FS

// The sources that are no benchmarks of steady speed.
const harness, startProgram = "Steady", "Start"

// tier is a way to run that both JVMs have.
type tier struct{ name, title, flag string }

func tiers() []tier {
	return []tier{
		{"interpreter", "Interpreter against -Xint", "-Xint"},
		{"baseline", "Baseline tier against C1", "-XX:TieredStopAtLevel=1"},
		{"default", "Default against default", "-Xmixed"},
	}
}

type bench struct {
	bromo, java    string
	tables, filter string
	seconds        float64
	starts         int

	classes string // the folder
}

func main() {
	var b bench
	flag.StringVar(&b.bromo, "bromo", "bin/bromo", "the bromo to time")
	flag.StringVar(&b.java, "java", "java", "the java to compare it with, from a JDK 25")
	flag.StringVar(&b.tables, "tables", "start,interpreter,baseline,default", "what to compare")
	flag.StringVar(&b.filter, "run", "", "a pattern for the programs to run")
	flag.Float64Var(&b.seconds, "seconds", 3, "how long each JVM runs each program; the first half is the warm-up")
	flag.IntVar(&b.starts, "starts", 21, "how often to start each JVM")
	flag.Parse()
	if err := b.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(out io.Writer) (err error) {
	if b.classes, err = os.MkdirTemp("", "bromo-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.classes)) }()
	programs, err := b.compile()
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(b.tables, ",") {
		var t table
		if i := slices.IndexFunc(tiers(), func(t tier) bool { return t.name == name }); i >= 0 {
			t, err = b.timeSteady(tiers()[i], programs)
		} else if name == "start" {
			t, err = b.timeStart()
		} else {
			err = fmt.Errorf("-tables takes start, interpreter, baseline and default, not %q", name)
		}
		if err != nil {
			return err
		}
		t.write(out)
	}
	return nil
}

// compile uses the other JVM's javac, and returns the programs that the filter selects.
func (b *bench) compile() (programs []string, err error) {
	filter, err := regexp.Compile(b.filter)
	if err != nil {
		return nil, err
	}
	files, err := fs.Glob(sources, "programs/*.java")
	if err == nil {
		err = os.CopyFS(b.classes, sources)
	}
	if err != nil {
		return nil, err
	}
	args := []string{"-m", "jdk.compiler/com.sun.tools.javac.Main", "--release", "25", "-d", b.classes}
	for _, file := range files {
		args = append(args, filepath.Join(b.classes, file))
		if name := strings.TrimSuffix(filepath.Base(file), ".java"); name != harness && name != startProgram && filter.MatchString(name) {
			programs = append(programs, name)
		}
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("no program matches %q", b.filter)
	}
	_, err = output(b.java, args...)
	return programs, err
}

func (b *bench) timeStart() (table, error) {
	var times [2][]time.Duration
	for range max(b.starts, 1) {
		for i, jvm := range [...]string{b.bromo, b.java} {
			start := time.Now()
			if _, err := output(jvm, "-cp", b.classes, startProgram); err != nil {
				return table{}, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	return table{"Start-up", []row{{startProgram, median(times[0]), median(times[1])}}}, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func (b *bench) timeSteady(tier tier, programs []string) (table, error) {
	t := table{title: tier.title}
	for _, program := range programs {
		var results [2]string
		var times [2]time.Duration
		for i, jvm := range [...]string{b.bromo, b.java} {
			text, err := output(jvm, tier.flag, fmt.Sprint("-Dseconds=", b.seconds), "-cp", b.classes, program)
			if err != nil {
				return t, err
			}
			if _, err := fmt.Sscan(text, &results[i], &times[i]); err != nil {
				return t, fmt.Errorf("%s prints %q on %s, not a result and a time", program, text, jvm)
			}
		}
		if results[0] != results[1] {
			return t, fmt.Errorf("%s with %s gives %s on bromo, but %s on java", program, tier.flag, results[0], results[1])
		}
		t.rows = append(t.rows, row{program, times[0], times[1]})
	}
	return t, nil
}

func output(command string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(command, args...)
	cmd.Stderr = &stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(text), nil
}
