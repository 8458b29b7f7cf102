package classpath

import (
	"os"
	"path/filepath"
)

const homeVariable, launcherName = "HOME", "java"

func systemParents(getenv func(string) string) []string {
	const machines = "/Library/Java/JavaVirtualMachines"
	return []string{machines, filepath.Join(getenv(homeVariable), machines)}
}

// homeIn returns the home of the JDK that was installed as a folder, which may be a bundle.
func homeIn(folder string) string {
	bundled := filepath.Join(folder, "Contents", "Home")
	if _, err := os.Stat(bundled); err == nil {
		return bundled
	}
	return folder
}
