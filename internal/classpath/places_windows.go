package classpath

import "path/filepath"

const homeVariable, launcherName = "USERPROFILE", "java.exe"

func systemParents(getenv func(string) string) (parents []string) {
	if programs := getenv("ProgramFiles"); programs != "" {
		for _, vendor := range []string{"Eclipse Adoptium", "Java", "Microsoft", "Amazon Corretto", "Zulu"} {
			parents = append(parents, filepath.Join(programs, vendor))
		}
	}
	return parents
}

// homeIn returns the home of the JDK that was installed as a folder.
func homeIn(folder string) string { return folder }
