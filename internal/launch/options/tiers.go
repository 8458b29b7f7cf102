package options

import (
	"fmt"
	"io"
	"path"
	"strings"
)

// Tiers holds the settings of the compilers.
type Tiers struct {
	// StopAtLevel is the highest tier: 0 interpreter, 1 baseline, 2 baseline with counters, 3 baseline with profiling,
	// 4 optimised.
	StopAtLevel int64
	// Tier3 says when a method leaves the interpreter, and Tier4 when it is optimised.
	Tier3, Tier4 Threshold
	// Background is whether a program runs on while its methods are compiled, as it does without -Xbatch.
	Background bool
	// CodeCache bounds the generated code, in bytes.
	CodeCache int64
	// AVX is the newest level of vector instructions to use. The compiler needs 2, and takes less to mean that.
	AVX int64
	// Excluded holds the patterns of -XX:CompileCommand=exclude.
	Excluded []string
	// PrintFlags is -XX:+PrintFlagsFinal.
	PrintFlags bool
}

// Threshold holds a tier's …InvocationThreshold, …MinInvocationThreshold, …CompileThreshold and …BackEdgeThreshold.
type Threshold struct{ Invocations, MinInvocations, Compile, BackEdges int64 }

// AVX512 is the highest level of Tiers.AVX.
const AVX512 = 3

const (
	maxTier                             = 4
	smallestCodeCache, largestCodeCache = 256 << 10, 2 << 30
)

func defaultTiers() Tiers {
	return Tiers{
		StopAtLevel: maxTier, Background: true, CodeCache: 240 << 20, AVX: AVX512,
		Tier3: Threshold{Invocations: 96, MinInvocations: 32, Compile: 1000, BackEdges: 6000},
		Tier4: Threshold{Invocations: 5000, MinInvocations: 600, Compile: 15000, BackEdges: 40000},
	}
}

// AreDefault reports whether no setting changes what is compiled, or when. A bound on the code does not, unless it is tight.
func (t *Tiers) AreDefault() bool {
	const ampleCodeCache = 32 << 20
	usual := defaultTiers()
	return t.StopAtLevel == usual.StopAtLevel && t.Tier3 == usual.Tier3 && t.Tier4 == usual.Tier4 && t.Background && t.Excluded == nil &&
		t.CodeCache >= ampleCodeCache
}

type numberFlag struct {
	name        string
	value       *int64
	least, most int64
}

// flags lists the settings by HotSpot's names, in alphabetical order.
func (t *Tiers) flags() []numberFlag {
	flags := []numberFlag{{"ReservedCodeCacheSize", &t.CodeCache, smallestCodeCache, largestCodeCache}}
	for i, tier := range []*Threshold{&t.Tier3, &t.Tier4} {
		add := func(name string, value *int64) {
			flags = append(flags, numberFlag{fmt.Sprintf("Tier%d%sThreshold", 3+i, name), value, 0, 1<<31 - 1})
		}
		add("BackEdge", &tier.BackEdges)
		add("Compile", &tier.Compile)
		add("Invocation", &tier.Invocations)
		add("MinInvocation", &tier.MinInvocations)
	}
	return append(flags, numberFlag{"TieredStopAtLevel", &t.StopAtLevel, 0, maxTier}, numberFlag{"UseAVX", &t.AVX, 0, AVX512})
}

// WriteFlags prints the settings as -XX:+PrintFlagsFinal does, with the limit that the heap was given.
func (t *Tiers) WriteFlags(w io.Writer, maxHeap uint64) {
	defaults := defaultTiers()
	fmt.Fprintf(w, "[Global flags]\n%9s %-40s = %-30d {product}\n", "size_t", "MaxHeapSize", maxHeap)
	for i, flag := range t.flags() {
		origin := "default"
		if *flag.value != *defaults.flags()[i].value {
			origin = "command line"
		}
		fmt.Fprintf(w, "%9s %-40s = %-30d {product} {%s}\n", "intx", flag.name, *flag.value, origin)
	}
}

// addCommand takes in a -XX:CompileCommand, and reports whether it is well formed. Only exclude has an effect.
func (t *Tiers) addCommand(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	if len(words) == 0 || !strings.EqualFold(words[0], "exclude") {
		return len(words) > 0
	}
	// java/lang/String.length and java/lang/String,length both mean java.lang.String::length.
	pattern, _, _ := strings.Cut(strings.Join(words[1:], "."), "(")
	if dot := strings.LastIndexByte(pattern, '.'); dot >= 0 && !strings.Contains(pattern, "::") {
		pattern = pattern[:dot] + "::" + pattern[dot+1:]
	}
	t.Excluded = append(t.Excluded, strings.ReplaceAll(pattern, "/", "."))
	return strings.Contains(pattern, "::")
}

// Excludes reports whether a method, spelled java.lang.String::length, is not to be compiled.
func (t *Tiers) Excludes(method string) bool {
	for _, pattern := range t.Excluded {
		if matches, _ := path.Match(pattern, strings.ReplaceAll(method, "/", ".")); matches { // a malformed pattern matches nothing
			return true
		}
	}
	return false
}
