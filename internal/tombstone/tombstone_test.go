package tombstone

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func examples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../examples/tombstone/*.tomb")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(filepath.Base(path), ".tomb")] = string(text)
	}
	return texts
}

// labels returns the text of a drawing, which must be well-formed.
func labels(t *testing.T, svg string) []string {
	t.Helper()
	var drawing struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(svg), &drawing); err != nil {
		t.Fatalf("%v in %s", err, svg)
	}
	return drawing.Text
}

func checkNoOverlap(t *testing.T, d *Diagram) {
	t.Helper()
	for _, f := range d.figures() {
		taken := map[[2]int]bool{}
		for _, p := range f.pieces {
			cells := [][2]int{{p.column, p.row}, {p.column, p.row + 1}}
			if p.kind == translator {
				cells = append(cells, [2]int{p.column - 1, p.row}, [2]int{p.column + 1, p.row})
			}
			for _, cell := range cells {
				if taken[cell] {
					t.Errorf("%s overlaps another piece at %v", p, cell)
				}
				taken[cell] = true
			}
		}
	}
}

func TestExamples(t *testing.T) {
	want := map[string]struct {
		figures int
		step    string
	}{
		"assembler":             {1, "as on x86 translates boot.s, giving program boot in x86"},
		"bootstrap":             {4, "v3 on x86 translates v3.core, giving translator v4 from Nova to x86 in x86"},
		"compile-a-compiler":    {2, "cc on x86 translates pc.c, giving translator pc from Pascal to x86 in x86"},
		"cross":                 {1, "cross-cc on x86 translates blink.c, giving program blink in ARM"},
		"decompiler":            {1, "decompiler on jvm on x86 translates Sort.class, giving program Sort.java in Java"},
		"emulation":             {2, "cc on x86 translates emu.c, giving interpreter emu for RISC-V in x86"},
		"interpretive-compiler": {1, "Sort.class runs on jvm on x86"},
		"jit":                   {1, "JIT on x86 translates Sort.class, giving program hot code in x86"},
		"portable-kit":          {5, "pcom on pint on ARM translates pcom.pas, giving translator pcom2 from Pascal to P-code in P-code"},
		"staged":                {1, "cc on x86 translates sort.c, giving program sort in x86"},
	}
	texts := examples(t)
	if len(texts) != len(want) {
		t.Errorf("there are %d examples, want %d", len(texts), len(want))
	}
	for name, text := range texts {
		d, err := Parse(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if !slices.Contains(d.Steps(), want[name].step) || len(d.figures()) != want[name].figures {
			t.Errorf("%s has %d figures and the steps %q, want %v", name, len(d.figures()), d.Steps(), want[name])
		}
		checkNoOverlap(t, d)
		drawn := labels(t, d.SVG())
		for _, p := range d.pieces {
			if !slices.Contains(drawn, p.name) {
				t.Errorf("%s: %s is not drawn", name, p)
			}
		}
	}
}

const prelude = `machine M
program p in C#   # a comment
translator t from C to M in M
interpreter i for C in M
`

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"run p on M":                             `line 5: program "p" is written in "C#", but machine "M" accepts only "M"`,
		"translate p with t on M giving q":       `line 5: program "p" is written in "C#", but translator "t" accepts only "C"`,
		"run t on i on M":                        `translator "t" is written in "M", but interpreter "i" accepts only "C"`,
		"subset C of C#\nrun p on i on M":        `line 6: program "p" is written in "C#", but interpreter "i" accepts only "C", a subset of it`,
		"subset C# of C\nrun p on i":             `interpreter "i" needs something to run on that accepts "M"`,
		"subset A of B\nsubset B of A":           `line 6: that would make "B" and "A" one language`,
		"run t on M on M":                        `machine "M" is written in no language`,
		"run t on t on M":                        `nothing runs on translator "t"`,
		"translate p with i on M giving q":       `interpreter "i" cannot translate`,
		"run q on M":                             `no line above declares "q"`,
		"program t in C":                         `"t" is already the name of the translator on line 3`,
		"program my sort in C":                   `expected "in", not "sort"; the form is: program NAME in LANGUAGE`,
		"translate p with t on M":                `expected "giving" at the end of the line`,
		"machine A B":                            `expected the end of the line, not "B"`,
		`machine "A`:                             "the quotes are not closed",
		`machine ""`:                             "nothing between the quotes",
		"compile p":                              `not "compile"`,
		"caption x\n\n":                          "line 5: no run or translate follows",
		strings.Repeat("run t on M\n", 1000):     "line 1001: a diagram can have at most 1000 statements",
		"machine " + strings.Repeat("long", 1e3): "at most 4000 bytes",
	} {
		if _, err := SVG(prelude + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", text, err, want)
		}
	}
}

func TestSubsetsAreTransitive(t *testing.T) {
	if _, err := SVG(prelude + "subset B of C\nsubset C# of B\nrun p on i on M"); err != nil {
		t.Error(err)
	}
}

func TestLongChainsAreBroken(t *testing.T) {
	text := "machine M\ntranslator a from M to M in M\n"
	for name := 'a'; name < 'h'; name++ {
		text += "translate " + string(name) + " with a on M giving " + string(name+1) + "\nrun " + string(name+1) + " on M\n"
	}
	d, err := Parse(strings.NewReader(text))
	if err != nil || len(d.figures()) != 3 {
		t.Fatalf("want three figures: %v", err)
	}
	checkNoOverlap(t, d)
	labels(t, d.SVG())
}

func TestNamesStayText(t *testing.T) {
	const name = `</text><script>alert("&'\")</script> %d # 🪦`
	svg, err := SVG("program " + Quote(name) + " in " + Quote("a\x00\nb"))
	if err != nil {
		t.Fatal(err)
	}
	if got := labels(t, svg); !slices.Equal(got, []string{name, "a\uFFFD\uFFFDb"}) || strings.Contains(svg, "<script") {
		t.Errorf("got %q in %s", got, svg)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range examples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := Parse(strings.NewReader(text)); err == nil {
			checkNoOverlap(t, d)
			labels(t, d.SVG())
		}
	})
}
