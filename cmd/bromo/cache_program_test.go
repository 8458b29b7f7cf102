package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// rehearsal is what the cache learns of testdata/cache/Stage.java. It leaves out some scenes, and the class Sly.
const rehearsal = "static call inherited new literal array test cast field catch lambda switch record cycle failing threads " +
	"strings loop intern shape pass interface nest override gift token assert world"

// compileStage compiles that program into a new folder, after replacing pairs of texts in its scenes.
func compileStage(t *testing.T, edits ...string) (classes string) {
	t.Helper()
	classes = t.TempDir()
	sources := slices.Concat(inRepo(t, "testdata/cache/*.java"), inRepo(t, "testdata/cache/scenes/*.java"))
	i := slices.Index(sources, inRepo(t, "testdata/cache/scenes/Scenes.java")[0])
	writeFiles(t, classes, map[string]string{"Scenes.java": strings.NewReplacer(edits...).Replace(readFile(t, sources[i]))})
	sources[i] = "Scenes.java"
	if got := runCommand(t, classes, append([]string{"compile", "-g", "-d", "."}, sources...)...); got.status != 0 {
		t.Fatal(got.stderr)
	}
	return classes
}

// learn runs a program, and returns the image that the cache then has for it, or "".
func learn(t *testing.T, dir string, args ...string) (image string) {
	t.Helper()
	cmd := newCommand(t, dir, append([]string{"--offline"}, args...)...)
	cmd.Env = append(cmd.Env, "BROMO_LEARN=wait")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return programImage(t, dir, args...)
}

func programImage(t *testing.T, dir string, args ...string) string {
	t.Helper()
	said := runCommand(t, dir, append([]string{"cache", "explain"}, args...)...).stdout
	if path := strings.TrimSpace(strings.TrimPrefix(said, "Hit: ")); filepath.Base(filepath.Dir(path)) == "programs" && !strings.Contains(path, "\n") {
		return path
	}
	t.Log(said)
	return ""
}

// stage is that program, once it has been learned.
type stage struct{ classes string }

// transcript leaves of a run's output and class log what no cache may change.
func transcript(run outcome) string {
	text := regexp.MustCompile(`(?m)^\[.*load\] (scenes\.\S+) source.*`).ReplaceAllString(run.stdout+run.stderr, "loaded $1")
	return regexp.MustCompile(`(?m)^\[.*load\].*\n|0x[0-9a-f]+|@[0-9a-f]+`).ReplaceAllString(text, "")
}

// play requires that scenes, which options may precede, go as they do with no cache, and print some texts.
func (s stage) play(t *testing.T, script string, wants ...string) {
	t.Helper()
	args := strings.Fields(script)
	args = slices.Insert(args, slices.IndexFunc(args, func(arg string) bool { return arg[0] != '-' }), "-Xlog:class+load", "-cp", s.classes, "Stage")
	cached := bromo(t, s.classes, args...)
	got, want := transcript(cached), transcript(bromo(t, s.classes, append([]string{"--cache=off", "-Xint"}, args...)...))
	if got != want || cached.status != 0 {
		t.Errorf("%s: exit status %d; %.3000s", script, cached.status, firstDifference(got, want))
	}
	if !strings.Contains(cached.stdout, " (cached)\n") {
		t.Errorf("%s: no class comes from the cache", script)
	}
	for _, text := range wants {
		if !strings.Contains(got, text) {
			t.Errorf("%s: the output lacks %q:\n%.3000s", script, text, got)
		}
	}
}

// playBoth is play in the application's loader, and again in a custom one.
func (s stage) playBoth(t *testing.T, options, scenes string, wants ...string) {
	t.Helper()
	s.play(t, options+" "+scenes+" loader "+scenes, wants...)
}

// swap gives a class, until the test ends, the bytes that it has in another folder, or deletes it. Its date stays the same.
func (s stage) swap(t *testing.T, class, from string) (restore func()) {
	t.Helper()
	name := filepath.Join("scenes", class+".class")
	path := filepath.Join(s.classes, name)
	original := readFile(t, path)
	restore = func() { writeFiles(t, s.classes, map[string]string{name: original}) }
	t.Cleanup(restore)
	info, err := os.Stat(path)
	if err == nil && from == "" {
		err = os.Remove(path)
	} else if err == nil {
		writeFiles(t, s.classes, map[string]string{name: readFile(t, filepath.Join(from, name))})
		err = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
	if err != nil {
		t.Fatal(err)
	}
	return restore
}

// TestLearnedProgram has the cache learn a program, and then runs it in other ways and with other classes.
func TestLearnedProgram(t *testing.T) {
	changes := []struct {
		name, class, scenes, want string
		edits                     []string
		classes                   string
	}{
		{name: "constant", class: "Shape", scenes: "shape", want: "shape: base203140", edits: []string{"return 30", "return 31"}},
		{name: "fields", class: "Shape", scenes: "shape pass", want: "shape: base204040", edits: []string{"int a = 10, b = 20", "long z = -1; int b = 20, a = 10", "return 30", "return 40"}},
		{name: "superclass", class: "Shape", scenes: "shape pass", want: "VerifyError", edits: []string{"Shape extends Base", "Shape extends Other", "take(shape)", "null"}},
		{name: "changed superclass", class: "Base", scenes: "pass shape", want: "pass: BASE", edits: []string{`"base"`, `"BASE"`}},
		{name: "private", class: "Shape", scenes: "shape", want: "IllegalAccessError", edits: []string{" + new Shape().open()", "", "int open()", "private int open()"}},
		{name: "interface", class: "Bag", scenes: "interface", want: "IncompatibleClassChangeError", edits: []string{"Bag implements Sized", "Bag", "size(new Bag())", "0"}},
		{name: "functional interface", class: "Defaulted", scenes: "lambda", want: "lambda: 18", edits: []string{"2 * get()", "3 * get()"}},
		{name: "nest", class: "Outer", scenes: "nest", want: "IllegalAccessError", edits: []string{"static class Inner { int peek() { return secret; } }", "", "new Outer.Inner().peek()", "0"}},
		{name: "exception", class: "Mishap", scenes: "catch", want: "catch: caught", edits: []string{"Mishap extends RuntimeException", "Mishap extends Error"}},
	}
	for i := range changes {
		changes[i].classes = compileStage(t, changes[i].edits...)
	}
	hostless := compileStage(t, "static class Member { int peek() { return secret; } }", "", "new Host.Member().peek()", "0")
	for name, times := range map[string]string{"profiling": "20", "optimised": "3000"} {
		t.Run(name, func(t *testing.T) {
			s := stage{classes: compileStage(t)}
			restore := s.swap(t, "Host", hostless)
			scenes := rehearsal + " stray loader:Plain,Token,Taking,Guest " + rehearsal + " stray cross keep crowd"
			if learn(t, s.classes, slices.Concat([]string{"-Dtimes=" + times, "-cp", s.classes, "Stage"}, strings.Fields(scenes))...) == "" {
				t.Fatal("the program was not learned")
			}
			restore()
			t.Parallel()
			t.Run("paths", s.testPaths)
			t.Run("loaders", s.testLoaders)
			t.Run("mended nest", func(t *testing.T) { s.playBoth(t, "", "stray", "stray: 8") })
			t.Run("deleted", func(t *testing.T) {
				for class := range strings.FieldsSeq("Statics Callee Heir Made Literal Element Tested Cast Holder Defaulted Point") {
					s.swap(t, class, "")
				}
				s.playBoth(t, "", "testNull castNull castWrong fieldNull static call inherited new literal array test cast lambda switch record",
					"testNull: false", "castNull: null", "fieldNull: java.lang.NoClassDefFoundError: scenes/Holder")
			})
			for _, change := range changes {
				t.Run(change.name, func(t *testing.T) {
					s.swap(t, change.class, change.classes)
					s.playBoth(t, "", change.scenes, change.want)
				})
			}
		})
	}
}

func (s stage) testPaths(t *testing.T) {
	backward := strings.Fields(rehearsal)
	slices.Reverse(backward)
	s.playBoth(t, "", rehearsal, "cycle: 1106 103", "threads: [42, 42, 42, 42]", "strings: true true", "loop: 10", "intern: true", "assert: false")
	s.playBoth(t, "-ea -Dfail=true --stress=gc,stack,verify", "cycleBack "+strings.Join(backward, " "),
		"assert: true", "failing: java.lang.ExceptionInInitializerError", "failing: java.lang.NoClassDefFoundError")
	s.playBoth(t, "-Xmx20m", "testNull castNull fieldNull castWrong sly override",
		`Cannot read field "value" because "holder" is null[scenes.Scenes.field(Scenes.java:`, "sly: 505")
	s.playBoth(t, "-Duser.language=tr -Duser.timezone=Asia/Tokyo -XX:ActiveProcessorCount=13 -Dsecret=new", "world", "1.234,5 09:00 TİTLE new", " 13\n")
}

func (s stage) testLoaders(t *testing.T) {
	s.play(t, "loader:Shape,Base,Statics,Holder,Sized "+rehearsal, "IllegalAccessError")
	s.play(t, "loader "+rehearsal+" loader "+rehearsal, "token: logger")
	if n := strings.Count(bromo(t, s.classes, "-Xlog:class+load", "-cp", s.classes, "Stage", "crowd").stdout, " (cached)\n"); n < 10 || n > 50 {
		t.Errorf("the cache has %d classes for 100 of one name, each of which must search them all", n)
	}
	s.play(t, "loader:Taking,Token cross", "crossed: 15")
	s.play(t, "loader:Taking cross", "wants to load class scenes.Token")
	s.play(t, "cross loader:Taking token cross", "crossed: java.lang.LinkageError: loader constraint violation")
	s.play(t, "gift loader:Giver give gift", "gift: java.lang.LinkageError: loader constraint violation")
	s.play(t, "loader:Guest keep", "kept: true")
	s.play(t, "loader:Plain,Guest sly keep gc sly loader:Plain sly", "sly: 505")
	s.play(t, "--stress=gc,stack,verify loader:Guest lambda unload lambda loader:Guest lambda unload", "unloaded: false true")
}
