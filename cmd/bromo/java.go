package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// toolMains returns the main class of each of the JDK's commands that is a Java program which needs nothing of HotSpot.
func toolMains() map[string]string {
	return map[string]string{
		"jar":         "jdk.jartool/sun.tools.jar.Main",
		"jarsigner":   "jdk.jartool/sun.security.tools.jarsigner.Main",
		"javadoc":     "jdk.javadoc/jdk.javadoc.internal.tool.Main",
		"javap":       "jdk.jdeps/com.sun.tools.javap.Main",
		"jdeprscan":   "jdk.jdeps/com.sun.tools.jdeprscan.Main",
		"jdeps":       "jdk.jdeps/com.sun.tools.jdeps.Main",
		"jimage":      "jdk.jlink/jdk.tools.jimage.Main",
		"jmod":        "jdk.jlink/jdk.tools.jmod.Main",
		"jnativescan": "jdk.jdeps/com.sun.tools.jnativescan.Main",
		"jshell":      "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider",
		"jwebserver":  "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer",
		"keytool":     "java.base/sun.security.tools.keytool.Main",
		"rmiregistry": "java.rmi/sun.rmi.registry.RegistryImpl",
		"serialver":   "jdk.compiler/sun.tools.serialver.SerialVer",
	}
}

// isJDKCommand reports whether bromo, started under this name, is the JDK's command of that name.
func isJDKCommand(name string) bool {
	return name != "bromo" && (name == "java" || name == "javac" || toolMains()[name] != "")
}

// jdkCommand runs the command that path names, and returns its exit status.
func (c cli) jdkCommand(path string, args []string) int {
	if jdk, ok := enclosingJDK(path); ok {
		c.findJDK = func(func(string) string) (classpath.JDK, error) { return jdk, nil }
	}
	c.asJava = true
	switch name := filepath.Base(path); name {
	case "javac":
		return c.compile(args)
	case "java":
	default:
		getenv := c.getenv
		args = toolArguments(name, args, getenv("CLASSPATH"))
		c.getenv = func(variable string) string {
			if variable == "JDK_JAVA_OPTIONS" || variable == "CLASSPATH" { // they are for java alone
				return ""
			}
			return getenv(variable)
		}
	}
	return c.exitStatus(c.run(args))
}

// enclosingJDK returns the JDK whose bin folder holds the command, by the name that it was started under or else by its file.
func enclosingJDK(command string) (classpath.JDK, bool) {
	executable, _ := os.Executable() // without it, the name alone decides
	for _, path := range []string{command, executable} {
		if bin := filepath.Dir(path); filepath.Base(bin) == "bin" {
			if jdk, err := classpath.ReadUsableJDK(filepath.Dir(bin)); err == nil {
				return jdk, true
			}
		}
	}
	return classpath.JDK{}, false
}

// toolArguments returns the java command line of a tool. An argument that starts with -J is for the VM.
func toolArguments(name string, args []string, classPath string) []string {
	var forVM, forTool []string
	if classPath != "" {
		forVM = append(forVM, "-Denv.class.path="+classPath)
	}
	if name == "javadoc" { // doclets may use any module
		forVM = append(forVM, "--add-modules=ALL-DEFAULT")
	}
	if name == "jshell" && !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "-execution") }) {
		forTool = append(forTool, "--execution", "local") // its default is a second VM under a debugger
	}
	for _, arg := range args {
		if option, ok := strings.CutPrefix(arg, "-J"); ok {
			forVM = append(forVM, option)
		} else {
			forTool = append(forTool, arg)
		}
	}
	return slices.Concat(forVM, []string{"-m", toolMains()[name]}, forTool)
}

// standInFor returns options.Options.StandIn for a JDK. A program that starts java.home/bin/java wants another VM like its own.
func standInFor(jdk classpath.JDK) func(program string) (string, error) {
	return func(program string) (string, error) {
		if filepath.Dir(program) != filepath.Join(jdk.Home, "bin") || !isJDKCommand(filepath.Base(program)) {
			return program, nil
		}
		return os.Executable()
	}
}
