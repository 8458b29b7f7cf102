package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

func TestCompileThenRun(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "Sum.java")
	if err := os.WriteFile(source, []byte(`void main() { IO.println(List.of(1, 2).stream().mapToInt(n -> n).sum()); }`), 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	c := cli{stdout: &out, stderr: &out, getenv: os.Getenv, findJDK: classpath.FindJDK}
	if status := c.main([]string{"compile", source}); status != 0 {
		t.Fatalf("exit status %d\n%s", status, &out)
	}
	if got := bromo(t, dir, "Sum"); got != (outcome{stdout: "3\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestProcessorsRunOnTheJDKsCompiler(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"Main.java": `void main() { IO.println(Made.N); }`,
		"tool/Maker.java": `import module java.compiler;
			@SupportedAnnotationTypes("*") @SupportedSourceVersion(SourceVersion.RELEASE_25)
			public class Maker extends AbstractProcessor {
				public boolean process(java.util.Set<? extends TypeElement> annotations, RoundEnvironment round) {
					if (processingEnv.getElementUtils().getTypeElement("Made") == null) {
						try (var out = processingEnv.getFiler().createSourceFile("Made").openWriter()) {
							out.write("class Made { static int N = 42; }");
						} catch (java.io.IOException e) {
							throw new Error(e);
						}
					}
					return false;
				}
			}`,
	})
	for _, args := range []string{"compile tool/Maker.java", "compile -cp tool -processor Maker Main.java"} {
		if got := runCommand(t, dir, strings.Fields(args)...); got != (outcome{}) {
			t.Fatalf("%s: %+v", args, got)
		}
	}
	if got := bromo(t, dir, "Main"); got != (outcome{stdout: "42\n"}) {
		t.Errorf("got %+v", got)
	}
}
