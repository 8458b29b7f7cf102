package modules

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ModulePath opens the modules in a list of jars, exploded modules and folders of either.
func (o *Opener) ModulePath(entries []string) (all []*Module, err error) {
	for _, entry := range entries {
		members := []string{entry}
		if declaration, _ := Folder(entry).File(Declaration + ".class"); declaration == "" {
			if files, err := os.ReadDir(entry); err == nil {
				members = nil
				for _, file := range files {
					members = append(members, filepath.Join(entry, file.Name()))
				}
			}
		}
		first := len(all)
		for _, member := range members {
			m, err := o.module(member)
			if err != nil {
				return nil, err
			} else if m == nil {
				continue
			}
			if named(all[first:], m.Name) != nil {
				return nil, fmt.Errorf("duplicate module on application module path\n  module in %s", m.Name)
			}
			all = append(all, m)
		}
	}
	return all, nil
}

func named(list []*Module, name string) *Module {
	if i := slices.IndexFunc(list, func(m *Module) bool { return m.Name == name }); i >= 0 {
		return list[i]
	}
	return nil
}

// module returns nil for a path that is no module.
func (o *Opener) module(path string) (*Module, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() && filepath.Ext(path) != ".jar" && filepath.Ext(path) != ".jmod" {
		return nil, nil //nolint:nilerr // like any missing entry of a path
	}
	if info.IsDir() {
		return Exploded(Folder(path), path)
	}
	j, err := o.jar(path)
	if err != nil {
		return nil, err
	}
	if m, err := Exploded(j, path); m != nil || err != nil {
		return m, err
	}
	return automatic(j, path)
}

// Exploded describes the module whose declaration is at the top of a location, or returns nil if there is none.
func Exploded(l Location, path string) (*Module, error) {
	data, _ := l.Class(Declaration)
	if data == nil {
		return nil, nil
	}
	m, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("problem reading module-info.class in %s\n  %w", path, err)
	}
	m.Classes = []Location{l}
	return m, nil
}

// automatic makes a module of a plain jar, by the rules of ModuleFinder.of.
func automatic(j *jar, path string) (*Module, error) {
	name := j.attribute("Automatic-Module-Name")
	if name == "" {
		name = strings.TrimSuffix(filepath.Base(path), ".jar")
		if version := regexp.MustCompile(`-\d+(\.|$)`).FindStringIndex(name); version != nil {
			name = name[:version[0]]
		}
		name = strings.Trim(regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(name, "."), ".")
	}
	if name == "" {
		return nil, fmt.Errorf("cannot determine module name for %s", path)
	}
	m := &Module{Name: name, automatic: true, Content: Content{Classes: []Location{j}}}
	for _, pkg := range slices.Sorted(maps.Keys(j.packages)) {
		if pkg != "" {
			m.Exports = append(m.Exports, Export{Package: pkg})
		}
	}
	return m, nil
}

// SourceTrees finds the source folders of each module from the values of --module-source-path. A value is
// module=path, or a path of patterns with {a,b} for alternatives and a * where the modules' names go.
func SourceTrees(values []string) map[string][]Folder {
	trees := map[string][]Folder{}
	for _, value := range values {
		if module, path, ok := strings.Cut(value, "="); ok && !strings.ContainsAny(module, `/\:*{`) {
			for _, folder := range filepath.SplitList(path) {
				trees[module] = append(trees[module], Folder(folder))
			}
			continue
		}
		for _, entry := range filepath.SplitList(value) {
			for _, pattern := range expandBraces(entry) {
				parent, below, _ := strings.Cut(pattern, "*")
				children, _ := os.ReadDir(filepath.Clean(parent))
				for _, child := range children {
					trees[child.Name()] = append(trees[child.Name()], Folder(filepath.Join(parent, child.Name(), below)))
				}
			}
		}
	}
	maps.DeleteFunc(trees, func(_ string, folders []Folder) bool { return FindSource(folders, Declaration) == "" })
	return trees
}

func expandBraces(pattern string) (expanded []string) {
	before, after, _ := strings.Cut(pattern, "}")
	open := strings.LastIndexByte(before, '{')
	if open < 0 || before == pattern {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(before[open+1:], ",") {
		for _, path := range expandBraces(before[:open] + choice + after) {
			if !slices.Contains(expanded, path) {
				expanded = append(expanded, path)
			}
		}
	}
	return expanded
}
