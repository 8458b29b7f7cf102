package java

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

const moduleSource = modules.Declaration + ".java"

// assembly is a module graph while it is being put together.
type assembly struct {
	*compilation
	modules.Config
}

// openGraph opens the places that have classes, and gives each unit its module. It may add module declarations.
func (c *compilation) openGraph(image *classpath.Image) (*modules.Graph, error) {
	config, err := c.OpenPaths(c.opener, image)
	if err != nil {
		return nil, err
	}
	a := &assembly{c, config}
	switch {
	case c.command && slices.ContainsFunc(config.Unnamed.Classes, hasPlugin):
		err = errForJDK
	case c.Modules.SourcePath != nil:
		err = a.assignTrees()
	default:
		err = a.assignOne()
	}
	return modules.New(a.Config), err
}

// holder returns the module that has a file in one of its folders, or "".
func holder(trees map[string][]modules.Folder, file string) string {
	file, _ = filepath.Abs(file)
	for _, module := range slices.Sorted(maps.Keys(trees)) {
		for _, folder := range trees[module] {
			root, _ := filepath.Abs(string(folder))
			if strings.HasPrefix(file, root+string(filepath.Separator)) {
				return module
			}
		}
	}
	return ""
}

func (a *assembly) patchTrees() map[string][]modules.Folder {
	trees := map[string][]modules.Folder{}
	for module, content := range a.Patches {
		trees[module] = content.Sources
	}
	return trees
}

// declaration returns the module that the source in some folders declares, or nil.
func (a *assembly) declaration(folders []modules.Folder) (*modules.Module, error) {
	file := modules.FindSource(folders, modules.Declaration)
	if file == "" || a.Level == oldestRelease {
		return nil, nil
	}
	if err := a.parse(nil, []string{file}); err != nil {
		return nil, err
	}
	unit := &a.units[a.known[a.key(file)]]
	if unit.File == nil || unit.File.Module == nil {
		return nil, nil
	}
	m := modules.Declare(unit.File.Module)
	unit.Module = m.Name
	return m, nil
}

// assignOne puts all units in one module: the one that is declared among them, on the source path or in
// the output folder, or else the one that they patch, or else the unnamed one.
func (a *assembly) assignOne() (err error) {
	own, name := a.declaredAmongUnits(), a.PatchModule
	if own == nil {
		if name == "" {
			name, err = a.patched()
		}
		if err == nil {
			own, err = a.declaration(slices.Concat(a.Patches[name].Sources, folders(a.SourcePath)))
		}
	}
	if own == nil && err == nil && a.Output != "" && a.Level > oldestRelease {
		own, err = modules.Exploded(modules.Folder(a.Output), a.Output)
	}
	near := modules.Content{Sources: folders(a.SourcePath)}
	if len(a.Classes) > 0 {
		near.Classes = append(near.Classes, a.Classes)
	}
	if own != nil {
		name, own.Version, own.Classes = own.Name, a.Emit.ModuleVersion, nil
		if _, patched := a.Patches[name]; patched {
			own.Content = cmp.Or(modules.New(a.Config).Find(name), own).Content
		}
		a.Own = slices.Insert(a.Own, 0, own)
	}
	if name == modules.Unnamed {
		a.Unnamed = near.Before(a.Unnamed)
	} else {
		if a.Output != "" {
			near.Classes = append(near.Classes, modules.Folder(a.Output))
		}
		a.Patches[name], a.Roots = near.Before(a.Patches[name]), []string{name}
	}
	for i := range a.units {
		a.units[i].Module = name
	}
	return err
}

func (a *assembly) declaredAmongUnits() (own *modules.Module) {
	for _, unit := range a.units {
		if decl := unit.File.Module; decl != nil && own != nil {
			unit.Diags.Errorf(decl.Pos, "too many module declarations found")
		} else if decl != nil {
			own = modules.Declare(decl)
		}
	}
	return own
}

// patched returns the module whose patch has the units' files, or "".
func (a *assembly) patched() (string, error) {
	trees, names := a.patchTrees(), []string{""}
	for i := 0; i < len(a.units) && len(trees) > 0; i++ {
		if name := holder(trees, a.units[i].File.Source.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 2 {
		return "", fmt.Errorf("too many patched modules (%s), use --module-source-path", strings.Join(names[1:], ","))
	}
	return names[len(names)-1], nil
}

// assignTrees puts each unit in the module whose tree has its file, and declares the modules that those require.
func (a *assembly) assignTrees() error {
	patches := a.patchTrees()
	for i := range a.units {
		unit := &a.units[i]
		unit.Module = cmp.Or(holder(patches, unit.File.Source.Name), holder(a.trees, unit.File.Source.Name))
		switch decl := unit.File.Module; {
		case unit.Module == "" && decl != nil:
			unit.Diags.Errorf(decl.Pos, "module not found on module source path")
		case unit.Module == "":
			unit.Diags.Errorf(unit.File.Start, "not in a module on the module source path")
		case decl == nil && unit.File.Package == nil && unit.File.Classes != nil: // which javac lets pass in a single module
			unit.Diags.Errorf(unit.File.Classes[0].Pos, "unnamed package is not allowed in named modules")
		case !slices.Contains(a.Roots, unit.Module):
			a.Roots = append(a.Roots, unit.Module)
		}
	}
	wanted := slices.Concat(a.Roots, a.Add, []string{modules.Base})
	for i := 0; i < len(wanted); i++ {
		name := wanted[i]
		if slices.Index(wanted, name) < i {
			continue
		}
		m, err := a.declaration(a.trees[name])
		if err != nil {
			return err
		} else if m == nil {
			continue
		}
		if unit := a.units[a.known[a.key(modules.FindSource(a.trees[name], modules.Declaration))]]; m.Name != name {
			unit.Diags.Errorf(unit.File.Module.Name.Head().Pos, "module name %s does not match expected name %s", m.Name, name)
		}
		m.Version = a.Emit.ModuleVersion
		m.Content = modules.Content{Classes: []modules.Location{modules.Folder(filepath.Join(a.Output, name))}, Sources: a.trees[name]}
		a.Own = append(a.Own, m)
		for _, r := range m.Requires {
			wanted = append(wanted, r.Module)
		}
	}
	return a.refuseSharedPackages()
}

// refuseSharedPackages keeps to the one name space that package modules has.
func (a *assembly) refuseSharedPackages() error {
	owners := map[string]string{}
	for _, unit := range a.units {
		if p := unit.File.Package; p != nil {
			name := syntax.QualifiedName(p.Name)
			if owner, taken := owners[name]; taken && owner != unit.Module {
				return errForJDK
			}
			owners[name] = unit.Module
		}
	}
	return nil
}

// outdated returns the sources of the modules that --module names, but for those whose class is up to date.
func (c *compilation) outdated() (files []string, err error) {
	for _, module := range c.Modules.Compile {
		if c.trees[module] == nil {
			return nil, usageError{fmt.Errorf("module %s not found in module source path", module)}
		}
		for _, tree := range c.trees[module] {
			err = errors.Join(err, fs.WalkDir(os.DirFS(string(tree)), ".", func(name string, _ fs.DirEntry, err error) error {
				if class, ok := strings.CutSuffix(name, ".java"); ok {
					file, edited := tree.File(name)
					if _, written := modules.Folder(c.Output).File(filepath.Join(module, class+".class")); edited.After(written) {
						files = append(files, file)
					}
				}
				if errors.Is(err, fs.ErrNotExist) { // a pattern's folders need not all exist
					return nil
				}
				return err
			}))
		}
	}
	return files, err
}

// checkGraph reports what is wrong with the modules as a whole.
func (c *compilation) checkGraph(g *modules.Graph) {
	report := func(severity diag.Severity, format string, args ...any) {
		c.general = append(c.general, diag.Diagnostic{Pos: syntax.NoPos, Severity: severity, Message: fmt.Sprintf(format, args...)})
	}
	missing := g.Missing()
	for _, unit := range c.units {
		if unit.File.Module != nil {
			located := check.Directives(g, unit)
			missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(located, name) })
		}
	}
	for _, name := range missing {
		report(diag.Error, "module not found: %s", name)
	}
	if c.units[0].Module == modules.Unnamed && missing == nil {
		for _, clash := range g.Clashes(modules.Unnamed) {
			report(diag.Error, "%s", clash)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Modules.AddExports)) {
		if c.LevelAPI && g.System(name) != nil {
			report(diag.Error, "exporting a package from system module %s is not allowed with --release", name)
		}
	}
	if names := g.Incubating(); names != nil && !slices.Contains(c.Lint, "-incubating") {
		report(diag.Warning, "[incubating] using incubating module(s): %s", strings.Join(names, ","))
	}
}
