package main

import (
	"regexp"
	"strings"
	"testing"
)

// phases makes a call site meet a new class twice, each time after it has been optimised.
const phases = `
public class Phases {
	interface Shape { int area(); }
	record Square(int side) implements Shape { public int area() { return side * side; } }
	record Strip(int length) implements Shape { public int area() { return length; } }
	record Dot() implements Shape { public int area() { return 1; } }
	static int measure(Shape shape) { return shape.area() + 1; }
	static int left(int n) { return n > 5 ? n : -n; }

	public static void main(String[] args) {
		Shape[] shapes = {new Square(3), new Strip(7), new Dot()};
		for (Shape shape : shapes) {
			long sum = 0;
			for (int round = 0; round < 40; round++) {
				for (int i = 0; i < 2000; i++) sum += measure(shape) + left(i);
			}
			System.out.println("sum " + sum);
		}
	}
}`

// lookups reaches an invokedynamic site from within a loop in which only one path learns the class of a local.
const lookups = `
public class Lookups {
	record Key(int a, int b) {}
	static int count(Object[] keys, Object wanted) {
		int n = 0;
		for (Object key : keys) if (key != null && wanted.equals(key)) n++;
		return n;
	}
	public static void main(String[] args) {
		Object[] keys = {new Key(1, 2), null, new Key(3, 4)};
		int n = 0;
		for (int i = 0; i < 50_000; i++) n += count(keys, new Key(1, 2));
		System.out.println(n);
	}
}`

func TestCallSitesInlineWithinLoops(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Lookups.java": lookups})
	tool(t, dir, javac, "Lookups.java")
	got := bromo(t, dir, "-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-XX:CompileCommand=exclude,Lookups::main", "Lookups")
	calls := regexp.MustCompile(` 4 +Lookups::count .*\n((?: +@ .*\n)+)`).FindStringSubmatch(got.stdout)
	adapter := regexp.MustCompile(`Key\$\$Record/.*bytes\) +inline`)
	if calls == nil || !adapter.MatchString(calls[1]) || !strings.HasSuffix(got.stdout, "\n50000\n") {
		t.Errorf("the record's equals is not inlined through its call site:\n%s%s", calls, got.stderr)
	}
}

func TestTiering(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Phases.java": phases})
	tool(t, dir, javac, "Phases.java")
	const sums = `(?s)sum 80758800\n.*sum 80598800\n.*sum 80118800\n`
	for name, c := range map[string]struct {
		flags        string
		want, absent string
	}{
		"levels":      {"", `(?s) 3 +Phases::measure .* 4 +Phases::measure \(9 bytes\)\n`, ""},
		"loop":        {"", `% +3 +Phases::main @ \d+`, ""},
		"lost bet":    {"-XX:CompileCommand=exclude,Phases::main", `(?s) 4 +Phases::measure \(9 bytes\) +made not entrant.* 4 +Phases::measure \(9 bytes\)\n`, `\d +Phases::main .*bytes\)\n`},
		"baseline":    {"-XX:TieredStopAtLevel=1", ` 1 +Phases::measure`, ` [234] +Phases::`},
		"counters":    {"-XX:TieredStopAtLevel=2", ` 2 +Phases::measure`, ` [134] +Phases::`},
		"threshold":   {"-XX:CompileCommand=exclude,Phases.main -XX:Tier4InvocationThreshold=9000000 -XX:Tier4CompileThreshold=9000000 -XX:Tier4BackEdgeThreshold=9000000", ` 3 +Phases::measure`, ` 4 +Phases::`},
		"inlining":    {"-XX:+PrintInlining", `@ 1 +Phases\$Square::area \(10 bytes\) +inline\n`, ""},
		"flags":       {"-XX:+PrintFlagsFinal -XX:Tier3InvocationThreshold=7", `Tier3InvocationThreshold += 7 .*command line`, ""},
		"native":      {"-Xcomp", ` n +0 +java.io.FileOutputStream::writeBytes \(native\)\n`, ""},
		"small cache": {"-Xcomp -XX:ReservedCodeCacheSize=256k", `the code cache is full`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := bromo(t, dir, append(strings.Fields(c.flags), "-Xbatch", "-XX:+PrintCompilation", "Phases")...)
			results := regexp.MustCompile(`sum \d+`).FindAllString(got.stdout, -1)
			if got.status != 0 || !regexp.MustCompile(sums).MatchString(strings.Join(results, "\n")+"\n") {
				t.Fatalf("exit status %d with %v\n%s", got.status, results, got.stderr)
			}
			if !regexp.MustCompile(c.want).MatchString(got.stdout) || c.absent != "" && regexp.MustCompile(c.absent).MatchString(got.stdout) {
				t.Errorf("want %s and not %s in\n%s", c.want, c.absent, strings.Join(regexp.MustCompile(`.*Phases.*`).FindAllString(got.stdout, -1), "\n"))
			}
		})
	}
}
