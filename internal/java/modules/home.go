package modules

import (
	"maps"
	"slices"
)

// Home is where the classes of a package are.
type Home struct {
	// Module has the package. Of several, it is one whose package the sources can see.
	Module string
	Content
	preferSource bool
}

// Locate returns the home of a package, which is empty if the package does not exist.
func (g *Graph) Locate(pkg string) *Home { return g.homes.get(pkg, g.locate) }

// candidates lists the modules that may have a package, the closest first.
func (g *Graph) candidates(pkg string) (list []*Module) {
	add := func(name string) {
		if m := g.declared(name); name != Unnamed && m != nil && !slices.Contains(list, m) {
			list = append(list, m)
		}
	}
	for _, root := range g.config.Roots {
		add(root)
	}
	for _, m := range g.config.Own {
		add(m.Name)
	}
	add(g.config.System.moduleOf(pkg))
	for _, name := range slices.Sorted(maps.Keys(g.config.Patches)) {
		add(name)
	}
	for _, m := range g.config.Path {
		add(m.Name)
	}
	return append(list, g.declared(Unnamed))
}

func (g *Graph) locate(pkg string) *Home {
	var concealed *Home
	for _, m := range g.candidates(pkg) {
		home := &Home{Module: m.Name, preferSource: g.config.PreferSource}
		for _, l := range m.Classes {
			if l.Has(pkg) {
				home.Classes = append(home.Classes, l)
			}
		}
		for _, folder := range m.Sources {
			if folder.holds(pkg, ".java") {
				home.Sources = append(home.Sources, folder)
			}
		}
		switch {
		case !home.Exists() || pkg == "" && m.Name != Unnamed:
		case slices.ContainsFunc(g.config.Roots, func(root string) bool { return g.Conceals(m.Name, pkg, root) == "" }):
			return home
		case concealed == nil:
			concealed = home
		}
	}
	if concealed == nil {
		return &Home{}
	}
	return concealed
}

// Exists reports whether the package has classes or sources.
func (h *Home) Exists() bool { return h.Classes != nil || h.Sources != nil }

// Class returns a class file, or nil if there is none or its source is to be compiled in its place.
func (h *Home) Class(name string) []byte {
	for _, l := range h.Classes {
		data, written := l.Class(name)
		if data == nil {
			continue
		}
		if _, current := l.(Memory); !current {
			for _, folder := range h.Sources {
				if file, edited := folder.File(name + ".java"); file != "" && (h.preferSource || edited.After(written)) {
					return nil
				}
			}
		}
		return data
	}
	return nil
}

// FindSource returns the first file in folders that is named after a top-level class, or "".
func FindSource(folders []Folder, class string) string {
	for _, folder := range folders {
		if file, _ := folder.File(class + ".java"); file != "" {
			return file
		}
	}
	return ""
}
