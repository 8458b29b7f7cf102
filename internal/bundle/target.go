package bundle

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/bundle/cross"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/jit"
)

// ParseTarget reads a name such as linux/arm64.
func ParseTarget(name string) (jit.Target, error) {
	if system, processor, _ := strings.Cut(name, "/"); system == "linux" && releaseName(jit.Target(processor)) != "" {
		return jit.Target(processor), nil
	}
	return "", fmt.Errorf("bromo builds for linux/amd64 and linux/arm64, and not for %s", name)
}

// releaseName returns what a JDK's release file calls a processor.
func releaseName(target jit.Target) string {
	return map[jit.Target]string{jit.AMD64: "x86_64", jit.ARM64: "aarch64"}[target]
}

// ReadTargetJDK describes a JDK that is only to be carried. That of either processor will do.
func ReadTargetJDK(home string) (jdk classpath.JDK, err error) {
	const settings = "conf/security/java.security"
	if jdk, err = classpath.ReadUsableJDK(home); err != nil {
		return jdk, err
	}
	if jdk.System != "Linux" || jdk.Processor != releaseName(jit.AMD64) && jdk.Processor != "amd64" && jdk.Processor != releaseName(jit.ARM64) {
		return jdk, fmt.Errorf("%s is a JDK for %q on %q, and not for Linux on x86-64 or arm64", home, jdk.System, jdk.Processor)
	}
	if _, err := os.Stat(filepath.Join(jdk.Home, settings)); err != nil {
		return jdk, fmt.Errorf("%s has no %s; a package that was only unpacked has links there that lead nowhere", home, settings)
	}
	return jdk, nil
}

// obtainRuntime returns the bromo that the executable starts with.
func (b *builder) obtainRuntime() (program, error) {
	if b.Target == jit.Host && b.Runtime == "" {
		return ownProgram()
	}
	request := cross.Request{Processor: string(b.Target), From: b.Runtime, Progress: b.progress, Warn: b.warn}
	if info, ok := debug.ReadBuildInfo(); ok {
		request.Own = info.Main
	}
	whole, err := request.Runtime()
	if err != nil {
		return nil, err
	}
	return programIn(whole)
}

// adaptHome has the carried release file name the target. The VM adapts the class library as it runs.
func (b *builder) adaptHome() error {
	from, to := b.JDK.Processor, releaseName(b.Target)
	if from == "" || to == "" || (from == releaseName(jit.ARM64)) == (b.Target == jit.ARM64) {
		return nil
	}
	b.progress("Adapting the class library from %s to %s", from, to)
	text, err := os.ReadFile(filepath.Join(b.JDK.Home, "release"))
	text = bytes.Replace(text, []byte(strconv.Quote(from)), []byte(strconv.Quote(to)), 1)
	b.tree.add(path.Join(jdkFolder, "release"), treeFile{data: text})
	return err
}
