package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// surroundings prints what booting takes from its process, and ends with the order of a set.
const surroundings = `
import java.io.File;
import java.util.*;

public class Surroundings {
	public static void printCaller() { System.out.println(new Throwable().getStackTrace()[1]); }

	public static void main(String[] args) throws Exception {
		// The library reads these on first use, which is yet to come.
		System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
		System.setProperty("jdk.reflect.useNativeAccessorOnly", "true");
		Arrays.sort(new Integer[] {2, 1}, (a, b) -> { System.out.println(new Throwable().getStackTrace()[1]); return a - b; });
		Surroundings.class.getMethod("printCaller").invoke(null);
		System.out.println(new TreeMap<>(System.getProperties()));
		System.out.println(new File("x").getAbsolutePath() + " " + Locale.getDefault() + " \u00e9 " + Runtime.getRuntime().maxMemory());
		System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::toString).sorted().toList());
		Thread finalizer = Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().equals("Finalizer")).findAny().get();
		for (int i = 0; i < 5000 && finalizer.getState() != Thread.State.WAITING; i++) Thread.sleep(1); // on a busy machine
		System.out.println(Arrays.toString(finalizer.getStackTrace()));
		System.out.println(new Thread() + " " + Surroundings.class.desiredAssertionStatus());
		System.out.println(ModuleLayer.boot().modules().size() + " " + Object.class.getModule().isOpen("java.lang", Surroundings.class.getModule()));
		System.out.println(java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> null).getClass());
		if (args.length > 0) System.out.println(Set.of("abcdefghijklmnopqrstuvwxyz".split("")));
	}
}`

// cacheCommand runs bromo cache, and returns what it prints.
func cacheCommand(t *testing.T, args ...string) string {
	t.Helper()
	got := runCommand(t, t.TempDir(), append([]string{"cache"}, args...)...)
	return got.stdout + got.stderr
}

// warmImage gives the test a cache of its own with one image, and returns that file.
func warmImage(t *testing.T, options ...string) string {
	t.Helper()
	t.Setenv("BROMO_CACHE", t.TempDir())
	said := cacheCommand(t, append([]string{"warm"}, options...)...)
	path, ok := strings.CutPrefix(strings.TrimSpace(said), "The image is ")
	if !ok {
		t.Fatal(said)
	}
	return path
}

func TestCache(t *testing.T) {
	classes := t.TempDir()
	writeFiles(t, classes, map[string]string{"Surroundings.java": surroundings})
	tool(t, classes, javac, "Surroundings.java")
	program := []string{"-cp", classes, "Surroundings"}
	runsAsBooted := func(t *testing.T, options ...string) {
		t.Helper()
		args := append(options, program...)
		if got, want := bromo(t, classes, args...), bromo(t, classes, append([]string{"-Xshare:off"}, args...)...); got != want || got.status != 0 {
			t.Errorf("with %q:\n got %+v\nwant %+v", options, got, want)
		}
	}

	t.Run("changes nothing", func(t *testing.T) {
		warmImage(t)
		for options, want := range map[string]string{
			"-Xmx64m -Xss2m -ea -Dkey=value":                      "Hit",
			"-Xint -Duser.language=tr -Duser.dir=/elsewhere":      "Hit",
			"-Dfile.encoding=ISO-8859-1 -Dstdout.encoding=UTF-16": "Hit",
			"--add-opens=java.base/java.lang=ALL-UNNAMED -esa":    "Hit",
			"-Dline.separator=;":                                  "Miss: booting reads the property line.separator",
			"-Djava.io.tmpdir=/missing":                           "Miss: booting warns",
			"--add-opens=missing/missing=ALL-UNNAMED":             "Miss: this boot cannot be saved: it prints a warning",
			"--module-path=" + t.TempDir():                        "Miss: booting with jdk.module.path",
			"-ea:java.util...":                                    "Miss: an assertion option",
		} {
			runsAsBooted(t, strings.Fields(options)...)
			if got := cacheCommand(t, append([]string{"explain"}, strings.Fields(options)...)...); !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %q, want %q", options, got, want)
			}
		}
	})

	t.Run("draws the order of sets afresh", func(t *testing.T) {
		first := bromo(t, classes, append(program, "order")...)
		for range 10 {
			if bromo(t, classes, append(program, "order")...) != first {
				return
			}
		}
		t.Errorf("every run prints %s", first.stdout)
	})

	t.Run("holds nothing of its process", func(t *testing.T) {
		first := readFile(t, warmImage(t))
		t.Setenv("HOME", t.TempDir())
		t.Setenv("LD_LIBRARY_PATH", "/other")
		if readFile(t, warmImage(t, "-Xmx1g", "-XX:ActiveProcessorCount=7", "-Duser.name=other", "-Dsecret=word", "-cp", classes)) != first {
			t.Error("two images of one recipe differ")
		}
	})

	t.Run("is mended", func(t *testing.T) {
		path := warmImage(t)
		sound := readFile(t, path)
		for _, damaged := range []string{"", sound[:len(sound)/2], sound[:len(sound)/2] + "damage" + sound[len(sound)/2+6:]} {
			writeFiles(t, filepath.Dir(path), map[string]string{filepath.Base(path): damaged})
			if got := cacheCommand(t, "explain"); got != "Miss: the image is damaged\n" {
				t.Errorf("got %q", got)
			}
			t.Setenv("BROMO_LEARN", "wait")
			if runsAsBooted(t, "--cache=jdk"); readFile(t, path) != sound {
				t.Error("the run did not save the image again")
			}
		}
	})

	t.Run("is not needed", func(t *testing.T) {
		t.Setenv("BROMO_CACHE", os.DevNull)
		runsAsBooted(t)
	})

	t.Run("does not remember a deleted working folder", func(t *testing.T) {
		t.Setenv("BROMO_CACHE", t.TempDir())
		gone := t.TempDir()
		t.Chdir(gone)
		if err := os.Remove(gone); err != nil {
			t.Fatal(err)
		}
		if got := bromo(t, "", program...); !strings.Contains(got.stderr, "Could not determine current working directory") {
			t.Errorf("got %+v", got)
		}
		if got := cacheCommand(t, "warm"); !strings.HasPrefix(got, "The image is ") {
			t.Errorf("got %q", got)
		}
	})

	t.Run("shows itself", func(t *testing.T) {
		path := warmImage(t, "--enable-preview")
		name := filepath.Base(path)
		log := bromo(t, classes, append([]string{"--enable-preview", "-Xlog:class+load"}, program...)...).stdout
		for _, step := range []struct{ got, want string }{
			{log, " java.lang.Object source: " + path + "\n"},
			{log, " Surroundings source: file:"},
			{cacheCommand(t, "list"), "  preview: on\n"},
			{cacheCommand(t, "explain"), "Miss: no image has been saved for these settings\nThe nearest, " + name + ", differs in: preview\n"},
			{cacheCommand(t, "clear") + cacheCommand(t), "0.0 of 256 MB used in " + filepath.Dir(path)},
		} {
			if !strings.Contains(step.got, step.want) {
				t.Errorf("%.500q lacks %q", step.got, step.want)
			}
		}
	})
}
