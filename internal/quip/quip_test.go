package quip

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
)

func TestInterpret(t *testing.T) {
	for source, want := range map[string]string{
		"":                                       "",
		"p":                                      "\n",
		"+a \n+ b\n\n \t\n# +c\nprint it\n-0\np": "a  b\na  b\n",
		"+é😀👍🏽\n-1\np\n-2 \np":                   "é😀👍\né\n",
		"+ab\n-99999999999999999999\n+c\np":      "c\n",
		"\uFEFF+a\r\np\r\n":                      "a\n",
		"+a\np\n😀\np":                            "a\n" + `line 3: a line starts with +, -, p or #, not "😀"`,
		" +a":                                    `line 1: a line starts with +, -, p or #, not " "`,
		"-":                                      `line 1: expected a number of characters after -, not ""`,
		"--1":                                    `line 1: expected a number of characters after -, not "-1"`,
		"-1x1":                                   `line 1: expected a number of characters after -, not "1x1"`,
	} {
		var got strings.Builder
		if err := Interpret(strings.NewReader(source), &got); err != nil {
			got.WriteString(err.Error())
		}
		if got.String() != want {
			t.Errorf("%q gives %q, want %q", source, &got, want)
		}
	}
}

func parse(t *testing.T, source string) Program {
	t.Helper()
	program, err := Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestOptimiseLeavesConstantPrints(t *testing.T) {
	folded, err := parse(t, "+</script>\"!\n-1\np\n+unseen").Optimise()
	if want := (Program{{Op: PrintConstant, Text: `</script>"`, Line: 3}}); err != nil || !slices.Equal(folded, want) {
		t.Errorf("got %v, %v", folded, err)
	}
	if got, want := string(folded.JavaScript()), `console.log("\u003c/script\u003e\"");`+"\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err = parse(t, "+"+strings.Repeat("x", 1<<20)+strings.Repeat("\np", 100)).Optimise()
	if err == nil || !strings.Contains(err.Error(), "line 66: a program that prints over 64 MB") {
		t.Errorf("got %v", err)
	}
}

func TestClassHasLineNumbers(t *testing.T) {
	const path = "some/my prog.v2.qs"
	classes, err := parse(t, "# first\n+a\n\n-1\np").Classes(ClassName(path), path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := classfile.ParseChecked(classes[0].Bytes, classfile.CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	lines := maps.Collect(file.LineNumbers(file.Code(file.Method("main", mainType))))
	if file.Name() != "my_prog_v2" || file.SourceFile() != "my prog.v2.qs" || !maps.Equal(lines, map[int]int{0: 2, 5: 4, 10: 5}) {
		t.Errorf("got %s from %s, with the lines %v", file.Name(), file.SourceFile(), lines)
	}
}

func FuzzOptimise(f *testing.F) {
	f.Add("+a😀\"\n-1\np\n# c\n\n-7\np")
	f.Fuzz(func(t *testing.T, source string) {
		var want, got strings.Builder
		if Interpret(strings.NewReader(source), &want) != nil {
			return
		}
		folded, err := parse(t, source).Optimise()
		if err != nil {
			return
		}
		for _, s := range folded {
			got.WriteString(s.Text + "\n")
		}
		classes, err := folded.Classes("Q", "q.qs")
		if err == nil {
			_, err = classfile.ParseChecked(classes[0].Bytes, classfile.CheckOptions{})
		}
		if err != nil || got.String() != want.String() {
			t.Errorf("got %q, %v; want %q", &got, err, &want)
		}
	})
}
