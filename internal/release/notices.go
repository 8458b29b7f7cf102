package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/bundle/cross"
)

// listFormat gives, for each package: its folder, its project's folder, and that project's name.
const listFormat = `{{if .Standard}}{{.Dir}}	{{context.GOROOT}}	Go{{else}}{{.Dir}}	{{.Module.Dir}}	{{if .Module.Main}}bromo{{else}}{{.Module.Path}}{{end}}{{end}}`

// notices returns the licences of bromo and of all that is linked into it. A package may have one of its own, beside its project's.
func notices(checkout, processor string) ([]byte, error) {
	list, err := output(checkout, cross.Environment(processor), "go", "list", "-deps", "-f", listFormat, "./cmd/bromo")
	if err != nil {
		return nil, err
	}
	isNotice := regexp.MustCompile(`^(LICEN[CS]E|COPYING|NOTICE|PATENTS)`)
	texts := map[string][]byte{} // by heading
	for line := range strings.Lines(list) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		folder, root, project, found := fields[0], fields[1], fields[2], false
		for ; strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
			entries, err := os.ReadDir(folder)
			for _, entry := range entries {
				if err == nil && isNotice.MatchString(entry.Name()) {
					heading := project + ": " + path.Join(".", filepath.ToSlash(folder[len(root):]), entry.Name())
					texts[heading], err = os.ReadFile(filepath.Join(folder, entry.Name()))
					found = true
				}
			}
			if err != nil {
				return nil, err
			}
		}
		if !found {
			return nil, fmt.Errorf("%s has no licence in %s", project, root)
		}
	}
	return joinNotices(texts), nil
}

// joinNotices gives each text once, under all its headings.
func joinNotices(texts map[string][]byte) []byte {
	var order []string
	headings := map[string]string{} // by text
	for _, heading := range slices.Sorted(maps.Keys(texts)) {
		text := string(bytes.TrimSpace(texts[heading]))
		if headings[text] == "" {
			order = append(order, text)
		}
		headings[text] += "==== " + heading + "\n"
	}
	all := []byte("bromo and the software that it contains are under these terms.\n")
	for _, text := range order {
		all = fmt.Appendf(all, "\n%s\n%s\n", headings[text], text)
	}
	return all
}
