package main

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestCrossBuiltProgram(t *testing.T) {
	t.Parallel()
	target, emulator, want := "linux/arm64", "qemu-aarch64", "aarch64 AARCH64 65536 aarch64"
	emulated := []string{"-p", "65536"} // pages of another size than the builder's
	if runtime.GOARCH == "arm64" {
		target, emulator, want, emulated = "linux/amd64", "qemu-x86_64", "amd64 X64 4096 x86_64", nil
	}
	emulator, err := exec.LookPath(emulator)
	if err != nil {
		t.Skip(err)
	}
	const exports = "--add-exports=java.base/jdk.internal."
	app, _ := buildFrom(t, t.TempDir(), "--target", target, "--target-runtime", inRepo(t, ".")[0],
		exports+"util=ALL-UNNAMED", exports+"misc=ALL-UNNAMED", inRepo(t, "testdata/build/Abroad.java")[0], "--train")
	got := runApp(t, emulator, []string{"BROMO_JIT=stats"}, append(emulated, app)...)
	if got.status != 0 || got.stdout != want+"\nthe link was not followed\n-1298034944\n" {
		t.Errorf("got %+v", got)
	}
	if !strings.Contains(got.stderr, "compiled 0 methods") {
		t.Errorf("the executable had no code for the target: %s", got.stderr)
	}
}
