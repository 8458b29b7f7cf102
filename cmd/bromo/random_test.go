package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/jit/random"
)

var (
	firstSeed    = flag.Int("random.seed", 1, "the first seed of TestRandomMethods")
	subjectCount = flag.Int("random.count", 60, "how many seeds it tries; each gives about five methods")
	keptFolder   = flag.String("random.keep", "", "a folder to leave its jars in")
	onlyMode     = flag.String("random.mode", "", "a pattern for the modes that it compares with the interpreter")
)

// mode is a way to run a program. With -Xbatch the order of compilations repeats, and can be bisected.
type mode struct{ name, flags string }

// cachedMode runs the code that the cache has saved after a first run.
const cachedMode = "cached"

func compiledModes() []mode {
	const early = " -XX:Tier3InvocationThreshold=1 -XX:Tier3BackEdgeThreshold=400" +
		" -XX:Tier4InvocationThreshold=56 -XX:Tier4BackEdgeThreshold=4000"
	return []mode{
		{"baseline", "-Xbatch --stress=verify -Xcomp -XX:TieredStopAtLevel=1"},
		{"eager", "-Xbatch --stress=verify -Xcomp"},
		{"tiered", "-Xbatch --stress=verify" + early},
		{"stressed", "-Xbatch --stress=verify,gc,stack,deopt -XX:UseAVX=2 -XX:ReservedCodeCacheSize=4m" + early},
		{cachedMode, ""},
	}
}

// TestRandomMethods requires that every tier gives the interpreter's results for generated programs.
func TestRandomMethods(t *testing.T) {
	const subjectsPerProgram = 500
	methods := 0
	for first, end := *firstSeed, *firstSeed+*subjectCount; first < end && !t.Failed(); first += subjectsPerProgram {
		p := newRandomProgram(t, first, min(subjectsPerProgram, end-first))
		for _, m := range compiledModes() {
			if regexp.MustCompile(*onlyMode).MatchString(m.name) {
				p.compare(m)
			}
		}
		methods += p.methods
		t.Logf("%d methods so far, up to seed %d", methods, first+len(p.subjects)-1)
	}
}

type randomProgram struct {
	t        *testing.T
	jar      string
	methods  int
	subjects []string
	want     []string // a line for each subject
}

func newRandomProgram(t *testing.T, first, count int) *randomProgram {
	p := &randomProgram{t: t, jar: filepath.Join(cmp.Or(*keptFolder, t.TempDir()), fmt.Sprintf("random-%d.jar", first))}
	var jar bytes.Buffer
	var err error
	if p.methods, err = random.WriteJar(&jar, first, count); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(p.jar, jar.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	for i := range count {
		p.subjects = append(p.subjects, random.SubjectName(first+i))
	}
	got := p.run("-Xint", "", p.subjects)
	if p.want = slices.Collect(strings.Lines(got.stdout)); got.status != 0 || len(p.want) != count {
		t.Fatalf("the interpreter exits %d after %d subjects:\n%s", got.status, len(p.want), got.stderr)
	}
	return p
}

func (p *randomProgram) run(flags, switches string, subjects []string) outcome {
	p.t.Setenv("BROMO_JIT", switches)
	return bromo(p.t, ".", slices.Concat(strings.Fields(flags), []string{"-cp", p.jar, random.MainClass}, subjects)...)
}

// compare reports the first subject that goes wrong in a mode.
func (p *randomProgram) compare(m mode) {
	if p.t.Setenv("BROMO_JIT", ""); m.name == cachedMode && learn(p.t, ".", slices.Concat([]string{"-cp", p.jar, random.MainClass}, p.subjects)...) == "" {
		p.t.Error("the program was not learned")
	}
	got := p.run(m.flags, "", p.subjects)
	lines := append(slices.Collect(strings.Lines(got.stdout)), "")
	for i, want := range p.want {
		if lines[i] == want {
			continue
		}
		from := i
		if !p.fails(m, "", i, i) {
			from = 0 // it depends on what ran before
		}
		const shown = 1200
		p.t.Errorf("mode %s (%s), subjects %s to %s:\n got %q, want %q\n%s\n%.*s",
			m.name, m.flags, p.subjects[from], p.subjects[i], lines[i], want, p.bisect(m, from, i), shown, got.stderr)
		return
	}
	if got.status != 0 {
		p.t.Errorf("mode %s exits %d:\n%s", m.name, got.status, got.stderr)
	}
}

func (p *randomProgram) fails(m mode, switches string, from, to int) bool {
	return p.run(m.flags, switches, p.subjects[from:to+1]).stdout != strings.Join(p.want[from:to+1], "")
}

// bisect finds the first compilation that makes the subjects fail, and then the first of its passes that does.
func (p *randomProgram) bisect(m mode, from, to int) string {
	// first returns the least positive number for the format with which the run fails, or 0.
	first := func(format string, most int) int {
		fails := func(n int) bool { return p.fails(m, fmt.Sprintf(format, n), from, to) }
		high := 1
		for ; !fails(high); high *= 4 {
			if high > most {
				return 0
			}
		}
		return 1 + sort.Search(high-1, func(i int) bool { return fails(i + 1) })
	}
	const mostCompilations, mostPasses = 1 << 16, 1 << 6
	if m.name == cachedMode {
		return "saved code cannot be bisected"
	}
	limit := first("limit=%d", mostCompilations)
	if limit == 0 {
		return "it does not fail again"
	}
	switches := fmt.Sprintf("limit=%d,passes=", limit)
	switches += fmt.Sprint(first(switches+"%d", mostPasses))
	culprit, _, _ := strings.Cut(p.run(m.flags, switches, p.subjects[from:to+1]).stderr, "\n")
	return fmt.Sprintf("it first fails with BROMO_JIT=%s: %s", switches, culprit)
}
