package classpath

import (
	"os"
	"path/filepath"
	"strings"
)

// Split splits a search path, in which an empty element is the working folder and `dir/*` the jars in dir.
func Split(path string) (entries []string) {
	for entry := range strings.SplitSeq(path, string(filepath.ListSeparator)) {
		if filepath.Base(entry) != "*" {
			entries = append(entries, filepath.Clean(entry))
			continue
		}
		files, _ := os.ReadDir(filepath.Dir(entry)) // like any missing entry, a missing folder is skipped
		for _, file := range files {
			if strings.EqualFold(filepath.Ext(file.Name()), ".jar") {
				entries = append(entries, filepath.Join(filepath.Dir(entry), file.Name()))
			}
		}
	}
	return entries
}
