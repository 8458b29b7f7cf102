package classpath

import (
	"os"
	"path/filepath"
	"strings"
)

// Split splits a search path, in which an empty element is the working folder and `dir/*` the jars in dir.
func Split(path string) (entries []string) {
	for entry := range strings.SplitSeq(path, string(filepath.ListSeparator)) {
		for _, file := range ExpandWildcard(entry) {
			entries = append(entries, filepath.Clean(file))
		}
	}
	return entries
}

// ExpandWildcard turns dir/* into the jars of dir, in order of name, as the java launcher does. Any other entry, a file
// named *, and a wildcard that matches nothing, stands for itself.
func ExpandWildcard(entry string) (jars []string) {
	dir, base := filepath.Split(entry)
	if base != "*" {
		return []string{entry}
	}
	files, _ := os.ReadDir(dir + ".")
	for _, file := range files {
		if name := file.Name(); name == "*" {
			return []string{entry}
		} else if ext := filepath.Ext(name); ext == ".jar" || ext == ".JAR" {
			jars = append(jars, dir+name)
		}
	}
	if jars == nil {
		return []string{entry}
	}
	return jars
}
