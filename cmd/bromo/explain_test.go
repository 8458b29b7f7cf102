package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/explain"
	"github.com/bromo-vm/bromo/internal/platform"
)

func compiles() bool { return platform.CanRunGeneratedCode() }

// explainPage runs bromo explain, and returns the page and the report in it. The program comes last in args.
func explainPage(t *testing.T, dir string, args ...string) (page string, report *explain.Report, run outcome) {
	t.Helper()
	page = filepath.Join(t.TempDir(), "my page.html")
	run = runCommand(t, dir, append([]string{"explain", "-o", page}, args...)...)
	if !strings.HasSuffix(run.stderr, "Wrote "+page+"\n") {
		t.Fatalf("status %d:\n%s", run.status, run.stderr)
	}
	_, data, _ := strings.Cut(readFile(t, page), `type="application/json">`)
	requireNoError(t, json.NewDecoder(strings.NewReader(data)).Decode(&report))
	return page, report, run
}

func methodNamed(t *testing.T, report *explain.Report, name string) *explain.Method {
	t.Helper()
	i := slices.IndexFunc(report.Methods, func(m *explain.Method) bool { return m.Name == name })
	if i < 0 {
		t.Fatalf("the report has no method %s", name)
	}
	return report.Methods[i]
}

func textOf(rows []explain.Row) (text string) {
	for _, row := range rows {
		text += fmt.Sprintf("%d %s\n", row.Line, row.Text)
	}
	return text
}

func ownTimeline(report *explain.Report) (text string) {
	for _, m := range report.Timeline {
		if m.Own {
			text += fmt.Sprintf("%s %s %s\n", m.Kind, m.Subject, m.What)
		}
	}
	return text
}

// TestTour runs each console block of the tour. What it shows must be printed in that order, with "…" for any text.
func TestTour(t *testing.T) {
	t.Parallel()
	if !compiles() {
		t.Skip("this machine has no compiler")
	}
	blocks := regexp.MustCompile("(?s)```console\n\\$ bromo (.*?)\n(.*?)```").FindAllStringSubmatch(readFile(t, inRepo(t, "docs/tour.md")[0]), -1)
	if len(blocks) < 10 {
		t.Fatalf("the tour has only %d commands", len(blocks))
	}
	dir := t.TempDir()
	for _, example := range inRepo(t, "examples/*.java") {
		writeFiles(t, dir, map[string]string{"examples/" + filepath.Base(example): readFile(t, example)})
	}
	for _, block := range blocks {
		run := runCommand(t, dir, strings.Fields(block[1])...)
		printed := run.stdout + run.stderr
		for line := range strings.Lines(block[2]) {
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*")
			found := regexp.MustCompile(pattern).FindStringIndex(printed)
			if found == nil {
				t.Errorf("bromo %s does not go on to print %q:\n%s", block[1], line, run.stdout+run.stderr)
				break
			}
			printed = printed[found[1]:]
		}
	}
}

func TestExplainTellsWhyClassesInitialise(t *testing.T) {
	t.Parallel()
	_, report, run := explainPage(t, inRepo(t, "examples")[0], "Lazy.java")
	requireMatches(t, run.stdout, `^size 8\nfilling the table\nlast 49\n$`)
	const cause = `for getstatic in Lazy.main, line 17\n`
	requireMatches(t, ownTimeline(report), `^load Lazy by .* for the launcher`, `load Lazy\$Table by the loader .*`+cause+`verify Lazy\$Table `+cause+`link Lazy\$Table `+cause+`initialise Lazy\$Table `+cause)
	requireMatches(t, textOf(methodNamed(t, report, "Lazy$Table.<clinit>()").Source), `5 .*SQUARES = new`, `10 .*i \* i`)
}

func TestExplainRecordsAFailingCall(t *testing.T) {
	t.Parallel()
	_, report, run := explainPage(t, inRepo(t, "examples")[0], "Average.java")
	m := methodNamed(t, report, "Average.average(int, int)")
	last := m.Recording.Steps[len(m.Recording.Steps)-1]
	requireMatches(t, fmt.Sprint(run.status, report.Status, m.Bytecode[last.Row].Text, last.Stack, m.Recording.End), `^1 1 2: idiv\[0 0\].*threw`)
	if compiles() {
		requireMatches(t, m.Story+m.Compilations[1].Note+textOf(m.Compilations[1].Code), `never got hot.*on request`, `4 .*div`)
	}
}

func TestExplainRecordsPastACatch(t *testing.T) {
	t.Parallel()
	dir, padding := t.TempDir(), ""
	for i := range 200 { // with these names in the constant pool, the ldc below is wide
		padding += fmt.Sprintf("int v%d = 0; ", i)
	}
	writeFiles(t, dir, map[string]string{"Main.java": `void other() {` + padding + `}
void main() {
    double half = 5e6;
    try { Integer.parseInt("x"); } catch (NumberFormatException e) { half /= 2; }
    Double.isNaN(half);
}`})
	_, report, _ := explainPage(t, dir, "Main.java")
	recording := methodNamed(t, report, "Main.main()").Recording
	requireMatches(t, fmt.Sprint(recording.Steps, recording.End), `an object of NumberFormatException`, `half 2500000\.0d`, `The call returns`)
}

// The loop is counted, so its optimised code never polls, and its thread stops only once it is back in main.
func TestExplainChargesTheMethodThatRuns(t *testing.T) {
	if !compiles() {
		t.Skip("this machine has no compiler")
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Main.java": `
static long mix(long x) { for (int i = 0; i < 50_000; i++) x = x * 31 + (x >>> 7); return x; }
void main() { long x = 1; for (int k = 0; k < 4000; k++) x = mix(x); IO.println(x); }`})
	_, report, _ := explainPage(t, dir, "-Xbatch", "Main.java")
	if mix, main := methodNamed(t, report, "Main.mix(long)"), methodNamed(t, report, "Main.main()"); mix.Time <= main.Time {
		t.Errorf("of %d samples: %v", report.Samples, report.Hottest)
	}
}

func TestExplainNamesTheStageOfEachError(t *testing.T) {
	t.Parallel()
	for stage, body := range map[string]string{
		"The scanner":        `char c = '';`,
		"The parser":         `int x = ;`,
		"The checker":        `int x = "one";`,
		"Flow analysis":      `int x; x++;`,
		"The code generator": `int x = 0;` + strings.Repeat("x += 1000;", 11000),
	} {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{"Bad.java": "class Bad {\nstatic void main() { " + body + " }\n}"})
		_, report, run := explainPage(t, dir, "Bad.java")
		if run.status != 1 || !report.Rejected || !strings.HasPrefix(report.Errors[0].Stage, stage) || report.Errors[0].Line != 2 {
			t.Errorf("%s: status %d, errors %.300v", stage, run.status, report.Errors)
		}
	}
}

func TestExplainClassFiles(t *testing.T) {
	t.Parallel()
	if !compiles() {
		t.Skip("this machine has no compiler")
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"src/Shapes.java": `
public class Shapes {
    static class Shape { int sides() { return 0; } }
    static class Square extends Shape { int sides() { return 4; } }
    static int count(Shape shape) { return shape == null ? -1 : shape.sides(); }
    public static void main(String[] args) throws Exception {
        Thread spinner = new Thread(() -> { while (true) Thread.onSpinWait(); });
        spinner.start();
        for (int i = 0; i < 5900; i++) count(new Shape());
        System.gc();
        System.exit(count((Shape) Class.forName("Shapes$Square").getDeclaredConstructor().newInstance()));
    }
}`})
	mustRun(t, dir, "compile", "-d", "lines", "src/Shapes.java")
	mustRun(t, dir, "compile", "-g:none", "-d", "bare", "src/Shapes.java")

	_, report, run := explainPage(t, dir, "--source-path", "src", "-Xbatch", "-cp", "lines", "Shapes")
	m := methodNamed(t, report, "Shapes.count(Shapes$Shape)")
	requireMatches(t, fmt.Sprint(run.status, m.Recording.Steps[0].Locals), `^4 \[\{0 shape an object of Shapes\$Shape\}\]`)
	requireMatches(t, textOf(m.Types), `5 shape.sides\(\) : int, calls sides\(\)`)
	requireMatches(t, textOf(m.Profile), `5 1: ifnonnull jumped [\d,]+ times, and went straight on 0 times`)
	requireMatches(t, textOf(m.Compilations[0].Inlining), `Shape.sides \(2 bytes\) is inlined, because`)
	requireMatches(t, textOf(m.Deoptimizations), `thrown away.*Shapes\$Square has just been loaded`)
	requireMatches(t, m.BreakEven, `in the interpreter.*no fewer than [\d,]+ such calls`)
	requireMatches(t, ownTimeline(report), `collect The whole heap System.gc`, `compile Shapes.count.* optimised code`, `deoptimise Shapes.count`)

	_, report, _ = explainPage(t, dir, "-Xint", "-cp", "bare", "Shapes")
	if m = methodNamed(t, report, m.Name); m.HasLines || m.Source != nil || m.Compilations != nil || m.Bytecode[1].Line != 2 {
		t.Errorf("with no source, lines or compiler: %+v", m)
	}
}

func TestExplainFindsTheSourceOfEachMethod(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"a/Main.java": `package a;
import java.util.function.*;
public class Main {
    static int first = 1;
    int size = 2;
    record Pair(int x, int y) {}
    Main() { size++; }
    static { first++; }
    public static void main(String[] args) throws Exception {
        IntUnaryOperator f = p -> p + 1, g = q -> q * 2;
        IntFunction<IntUnaryOperator> add = m -> n -> m + n;
        new Pair(1, 2).x();
        Class.forName("a.Late").getConstructor().newInstance();
    }
}`,
		"a/Late.java": "package a;\npublic class Late {\n    public Late() { new Object() {\n        int late() { return 7; } }; }\n}",
	})
	_, report, _ := explainPage(t, dir, "-Xint", "a/Main.java")
	for name, want := range map[string]string{
		"a.Main.<clinit>()":              "4 8: static int first = 1 static { first ++ ; }",
		"a.Main.<init>()":                "5 7: int size = 2 Main ( ) { size ++ ; }",
		"a.Main.lambda$main$0(int)":      "10: p -> p + 1",
		"a.Main.lambda$main$1(int)":      "10: q -> q * 2",
		"a.Main.lambda$main$2(int)":      "11: m -> n -> m + n",
		"a.Main.lambda$main$3(int, int)": "11: n -> m + n",
		"a.Main$Pair.x()":                "6: ",
		"a.Late$1.late()":                "4: int late ( ) { return 7 ; }",
	} {
		var lines, tokens []string
		m := methodNamed(t, report, name)
		for _, row := range m.Source {
			if row.Line > 0 {
				lines = append(lines, fmt.Sprint(row.Line))
			}
		}
		for _, row := range m.Tokens {
			tokens = append(tokens, strings.Fields(row.Text)[1])
		}
		if got := strings.Join(lines, " ") + ": " + strings.Join(tokens, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestExplainDoubtsASourceThatHasChanged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const program = "class Main {\n  static void main() {\n    int n = 1;\n  }\n}"
	writeFiles(t, dir, map[string]string{
		"same/Main.java": program, "moved/Main.java": "\n" + program, "broken/Main.java": strings.Replace(program, "1", "Absent.N", 1),
	})
	mustRun(t, dir, "compile", "-d", ".", "same/Main.java")
	for folder, story := range map[string]string{"same": `no compiler\.$`, "moved": `it has changed`, "broken": `does not compile here`} {
		_, report, _ := explainPage(t, dir, "--source-path", folder, "-Xint", "Main")
		m := methodNamed(t, report, "Main.main()")
		requireMatches(t, m.Story, story)
		requireMatches(t, textOf(m.Source), `int n =`)
	}
}

func TestExplainShowsOnlyTheFaultyPartOfALongFile(t *testing.T) {
	t.Parallel()
	dir, text := t.TempDir(), "class Long {\n"
	for i := range 2000 {
		text += fmt.Sprintf("  int f%d() { return %[1]d; }\n", i)
	}
	writeFiles(t, dir, map[string]string{"Long.java": strings.Replace(text, " 777;", ` "x";`, 1) + "}"})
	_, report, _ := explainPage(t, dir, "Long.java")
	requireMatches(t, textOf(report.Methods[0].Source), `^779 +int f777.*\n$`)
}

// Recorded frames run another translation of their method, which must survive collections and deoptimisation.
func TestExplainLeavesProgramsAlone(t *testing.T) {
	t.Parallel()
	dir := inRepo(t, "testdata/programs")[0]
	_, _, run := explainPage(t, dir, "-Xbatch", "--stress=gc,stack,deopt", "Miscompiles.java")
	if want := readFile(t, filepath.Join(dir, "Miscompiles.out")); !strings.HasPrefix(want, run.stdout) || run.stdout == "" || run.status != 0 {
		t.Errorf("status %d: %s\n%s", run.status, firstDifference(run.stdout, want), run.stderr)
	}
}

func TestExplainQuipScript(t *testing.T) {
	t.Parallel()
	_, report, run := explainPage(t, inRepo(t, "examples")[0], "quip/hello.qs")
	m := methodNamed(t, report, "hello.main(String[])")
	requireMatches(t, run.stdout+textOf(m.Source)+textOf(m.Bytecode)+report.Route, `^Hello, world\n`, `2 \+Hello, world`, `2 .*ldc`, `QuipScript`)

	_, report, run = explainPage(t, inRepo(t, "examples")[0], "quip/broken.qs")
	requireMatches(t, fmt.Sprint(run.status, report.Rejected, run.stdout, report.Errors, textOf(report.Methods[0].Source)), `^1 true\[.*The parser.*line 4: `, `4 o`)
}

func TestExplainHasRoomForOnlySoMuchBytecode(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"long.qs": strings.Repeat("-1\n", 30_000)})
	if _, report, _ := explainPage(t, dir, "-Xint", "long.qs"); report.Unshown != 2 {
		t.Errorf("%d of three methods of 50 KB are left out", report.Unshown)
	}
}

func TestExplainTakesOnlyItsOwnOptions(t *testing.T) {
	t.Parallel()
	run := runCommand(t, inRepo(t, "examples")[0], "explain", "-cp", ".", "--stage=bytecode", "-Xint", "--method", "main", "Hello.java", "-o", "--stage")
	requireMatches(t, run.stdout, `^Hello, -o and --stage!\nHello.main\(String\[\]\)\n( .*\n)+\n$`)
}

func TestExplainPrintsMethodsAsWritten(t *testing.T) {
	t.Parallel()
	run := runCommand(t, inRepo(t, "examples")[0], "explain", "--stage=bytecode", "Collatz.java")
	requireMatches(t, run.stdout, `(?s)\nCollatz.<init>.*\nCollatz.steps.*\nCollatz.main`)
}

func TestExplainRefusals(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const program = `void main() { IO.println("ran"); }`
	writeFiles(t, dir, map[string]string{"Main.java": program})
	for line, message := range map[string]string{
		"":                                  "Usage: bromo explain",
		"--method":                          "--method needs a value",
		"--stage link Main.java":            `there is no stage "link"`,
		"--stage=asm -o x.html Main.java":   "does not go with -o",
		"--stage tree Main":                 "needs a Java source file",
		"--stage tree --method f Main.java": "no such method",
		"-o Main.java Main.java":            "is not a page that bromo explain wrote",
		"-o . Main.java":                    "is a folder",
		"-o none/x.html Main.java":          "no such file or directory",
		"--source-path none Main":           "no such folder",
		"Missing.java":                      "did not start",
	} {
		if run := runCommand(t, dir, strings.Fields("explain "+line)...); run.status != 1 || run.stdout != "" || !strings.Contains(run.stderr, message) {
			t.Errorf("bromo explain %s: %+v", line, run)
		}
	}
	if readFile(t, filepath.Join(dir, "Main.java")) != program {
		t.Error("the source was overwritten")
	}
}
