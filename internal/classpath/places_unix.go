//go:build unix && !darwin

package classpath

const homeVariable, launcherName = "HOME", "java"

func systemParents(func(string) string) []string {
	return []string{"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt"}
}

// homeIn returns the home of the JDK that was installed as a folder.
func homeIn(folder string) string { return folder }
