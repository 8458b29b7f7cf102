package options

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type env map[string]string

func (e env) get(key string) string { return e[key] }

// inFolder moves the test to a new folder that holds the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func mustParse(t *testing.T, line string, e env) *Options {
	t.Helper()
	opts, err := Parse(strings.Fields(line), e.get)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return opts
}

func TestWhatToRun(t *testing.T) {
	inFolder(t, map[string]string{
		"Main.java": "", "lib/b.jar": "", "lib/a.JAR": "", "lib/notes.txt": "",
		"run": "-cp x\r\nMain one\r\n", "bom": "\ufeff-cp y", "utf16": "\xff\xfe-\x00c\x00p\x00 \x00z\x00",
	})
	for _, test := range []struct {
		line               string
		env                env
		mode               Mode
		classPath, command string
	}{
		{"Main a -ea", nil, ModeClass, ".", "Main a -ea"},
		{"Main", env{"CLASSPATH": "lib/*"}, ModeClass, "lib/a.JAR:lib/b.jar", "Main"},
		{"--class-path=c:lib/*:none/* Main", env{"CLASSPATH": "x"}, ModeClass, "c:lib/a.JAR:lib/b.jar:none/*", "Main"},
		{"-cp x -jar -ea app.jar @run", nil, ModeJar, "app.jar", "app.jar @run"},
		{"-p mods -m app/p.Main -x", nil, ModeModule, "", "app/p.Main -x"},
		{"Main.java a", nil, ModeSource, ".", sourceLauncher + " Main.java a"},
		{"--source 25 script", nil, ModeSource, "", sourceLauncher + " script"},
		{"Absent.java", nil, ModeClass, ".", "Absent.java"},
		{"@run @two", nil, ModeClass, "x", "Main one @two"},
		{"@bom @@Main", nil, ModeClass, "y", "@Main"},
		{"@utf16 Main", nil, ModeClass, "z", "Main"},
		{"--disable-@files @run", nil, ModeClass, ".", "@run"},
	} {
		opts := mustParse(t, test.line, test.env)
		command, _ := opts.Property("sun.java.command")
		if opts.Action != RunMain || opts.Mode != test.mode || opts.ClassPath() != test.classPath || command != test.command {
			t.Errorf("%s: got mode %d, class path %q, command %q", test.line, opts.Mode, opts.ClassPath(), command)
		}
	}
}

func TestActions(t *testing.T) {
	for line, want := range map[string]Options{
		"":                      {Action: MissingMain},
		"--version Main":        {Action: PrintOnly, Version: Stdout},
		"-showversion Main":     {Action: RunMain, Version: Stderr, Main: "Main"},
		"-help":                 {Action: PrintOnly, Help: Stderr},
		"--dry-run Main":        {Action: DryRun, Main: "Main"},
		"--list-modules":        {Action: ListModules},
		"-d java.sql -p mods":   {Action: DescribeModule, Main: "java.sql"},
		"--describe-module=app": {Action: DescribeModule, Main: "app"},
	} {
		o := mustParse(t, line, nil)
		if got := (Options{Action: o.Action, Version: o.Version, Help: o.Help, Main: o.Main}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestModuleOptionsBecomeProperties(t *testing.T) {
	opts := mustParse(t, "-p mods --add-opens a/b=c --add-opens=d/e=f --add-modules m,n --patch-module java.base=x:y "+
		"-Djdk.module.path=no -Dflag -XX:MaxDirectMemorySize=1m -Xbootclasspath/a:u -Xbootclasspath/a:v -m app", nil)
	want := []Property{
		{"java.class.path", ""}, {"jdk.module.path", "mods"}, {"jdk.module.addopens.0", "a/b=c"},
		{"jdk.module.addopens.1", "d/e=f"}, {"jdk.module.addmods.0", "m,n"}, {"jdk.module.patch.0", "java.base=x:y"},
		{"flag", ""}, {"sun.nio.MaxDirectMemorySize", "1048576"}, {"jdk.boot.class.path.append", "u:v"},
		{"jdk.module.main", "app"}, {"sun.java.command", "app"}, {"sun.java.launcher", "SUN_STANDARD"},
	}
	if !slices.Equal(opts.Properties, want) || !slices.Equal(opts.Patches["java.base"], []string{"x", "y"}) {
		t.Errorf("got %q and %q", opts.Properties, opts.Patches)
	}
}

func TestEnvironmentVariables(t *testing.T) {
	opts := mustParse(t, "-server -cp x -p mods -Db=line -Dc=line Main", env{
		"JAVA_TOOL_OPTIONS": "-Da=tool '-Dd=x y'", "JDK_JAVA_OPTIONS": "-Da=jdk -Db=jdk", "_JAVA_OPTIONS": "-Dc=last",
	})
	for key, want := range map[string]string{"a": "jdk", "b": "line", "c": "last", "d": "x y"} {
		if got, _ := opts.Property(key); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
	wantArgs := []string{"-Da=tool", "-Dd=x y", "-Da=jdk", "-Db=jdk", "--module-path=mods", "-Db=line", "-Dc=line", "-Dc=last"}
	wantNotes := []string{
		"NOTE: Picked up JDK_JAVA_OPTIONS: -Da=jdk -Db=jdk",
		"Picked up JAVA_TOOL_OPTIONS: -Da=tool '-Dd=x y'",
		"Picked up _JAVA_OPTIONS: -Dc=last",
	}
	if !slices.Equal(opts.VMArgs, wantArgs) || !slices.Equal(opts.Notes, wantNotes) {
		t.Errorf("got %q and %q", opts.VMArgs, opts.Notes)
	}
}

func TestVMSettings(t *testing.T) {
	got := mustParse(t, "-Xmx2G -Xms64m -Xmn0x100000 -Xss512k -Xcomp -Xbatch -XX:TieredStopAtLevel=1 -XX:-TieredCompilation "+
		"-XX:+PrintCompilation -Xlog:class+load=info -Xlog:gc*:file=gc.log -Xverify:all -XX:ActiveProcessorCount=3 "+
		"-XX:-ShowCodeDetailsInExceptionMessages --stress=gc,verify --enable-preview --offline "+
		"-XX:UseSVE=0 -XX:+UseLSE -XX:OnSpinWaitInst=isb -XX:UseSSE=4 "+
		"-XX:+UseG1GC -XX:MaxGCPauseMillis=5 -Xshare:off -XX:+Unheard -XX:+IgnoreUnrecognizedVMOptions Main", nil)
	got.Properties, got.VMArgs = nil, nil
	want := &Options{
		Mode: ModeClass, Main: "Main", MaxHeap: 2 << 30, InitialHeap: 64 << 20, Nursery: 1 << 20, ThreadStack: 512 << 10,
		Execution: Compiled, Tiers: Tiers{StopAtLevel: 1, Tier3: defaultTiers().Tier3, Tier4: defaultTiers().Tier4, CodeCache: 240 << 20, AVX: defaultTiers().AVX},
		Log: Log{ClassLoad: true, Compilation: true}, Verify: VerifyAll, Cache: CacheOff,
		ActiveProcessors: 3, Stress: Stress{GC: true, Verify: true}, EnablePreview: true, Offline: true,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAssertions(t *testing.T) {
	a := mustParse(t, "-ea -da:p... -ea:p.q... -da:p.q.Off -ea:p.On -da:... Main", nil).Assertions
	for class, want := range map[string]bool{"x.A": true, "p.A": false, "p/r/A": false, "p.q.r.A": true, "p.q.Off": false, "p.On": true, "A": false, "pp.A": true} {
		if got := a.Enabled(class, false); got != want {
			t.Errorf("%s: got %v", class, got)
		}
	}
	if a.Enabled("java.lang.String", true) || !mustParse(t, "-esa Main", nil).Assertions.Enabled("java.lang.String", true) {
		t.Error("only -esa should reach the boot loader's classes")
	}
}

func TestArgFileSyntax(t *testing.T) {
	for text, want := range map[string][]string{
		"a  b\r\n# c d\r\ne # f":     {"a", "b", "e"},
		`-Dk="x y"z 'it"s' "" "#"`:   {"-Dk=x yz", `it"s`, "", "#"},
		`c:\dir "c:\\dir\t\"q\""`:    {`c:\dir`, "c:\\dir\t\"q\""},
		"\"a:\\\r\n     b\" c":       {"a:b", "c"},
		"\"open quote\nnext \"end\\": {"open quote", "next", "end"},
	} {
		if got := splitArgFile(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ line, variable, want string }{
		{"-foo Main", "", "Unrecognized option: -foo"},
		{"-XX:+UseG2GC", "", "Unrecognized VM option 'UseG2GC'"},
		{"-XX:TieredStopAtLevel=9", "", "Improperly specified VM option 'TieredStopAtLevel=9'"},
		{"-XX:UseG1GC", "", "Improperly specified VM option 'UseG1GC'"},
		{"-Xmx1q", "", "Invalid maximum heap size: -Xmx1q"},
		{"-Xmx99999999999t", "", "Invalid maximum heap size"},
		{"-Xmx512", "", "Too small maximum heap"},
		{"-Xms2g -Xmx1g", "", "Initial heap size set to a larger value"},
		{"-Xss1k", "", "at least -Xss136k"},
		{"-cp", "", "-cp requires class path specification"},
		{"-jar", "", "-jar requires jar file specification"},
		{"--add-opens -ea Main", "", "--add-opens requires modules"},
		{"--source 25 -jar x", "", "--source is not allowed with -jar"},
		{"--stress=gc,heap", "", `not "heap"`},
		{"--cache=some", "", `takes one of all, jdk, off, not "some"`},
		{"-javaagent:a.jar", "", "bromo runs no agents"},
		{"@absent", "", "open absent: no such file"},
		{"x", "-jar", "Option -jar is not allowed in environment variable JDK_JAVA_OPTIONS"},
		{"", "Main", "Cannot specify main class in environment variable JDK_JAVA_OPTIONS"},
		{"", "'-Da", "Unmatched quote in environment variable JDK_JAVA_OPTIONS"},
	} {
		_, err := Parse(strings.Fields(test.line), env{launcherVariable: test.variable}.get)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.line, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`-ea:p... -Xmx1g -XX:+UseG1GC --add-opens "a/b=c" -Xlog:gc -m a/b x`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "VMOptionsFile") {
			t.Skip("would read a file")
		}
		args := append([]string{"--disable-@files"}, splitArgFile(text)...)
		if opts, err := Parse(args, env{"_JAVA_OPTIONS": text}.get); (opts == nil) == (err == nil) {
			t.Fatalf("got %v and %v", opts, err)
		}
	})
}

func TestOldSpellingsOfSizes(t *testing.T) {
	got := mustParse(t, "-ms16m -mx32m -ss1m Main", nil)
	if got.InitialHeap != 16<<20 || got.MaxHeap != 32<<20 || got.ThreadStack != 1<<20 ||
		len(got.Notes) != 3 || got.Notes[0] != "Warning: -ms option is deprecated and may be removed in a future release." {
		t.Errorf("got %+v", got)
	}
}

func TestFlightRecordingIsIgnoredAloud(t *testing.T) {
	for _, option := range []string{"-XX:StartFlightRecording", "-XX:StartFlightRecording=filename=a.jfr", "-XX:StartFlightRecording:duration=1s"} {
		got, err := Parse([]string{option, "Main"}, func(string) string { return "" })
		if err != nil || !slices.Equal(got.Notes, []string{"Warning: bromo does not support JFR, and ignores -XX:StartFlightRecording"}) {
			t.Errorf("%s gives %+v, %v", option, got, err)
		}
	}
}
