package java

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

// OpenPaths opens the places that have classes: the class library, the class path, the module paths and the patches.
// They stay open until the opener is closed.
func (o *Options) OpenPaths(opener *modules.Opener, image *classpath.Image) (config modules.Config, err error) {
	m := o.Modules
	config = modules.Config{
		Release: o.Level, Add: m.Add, Limit: m.Limit, AddExports: m.AddExports, AddReads: m.AddReads,
		Patches: map[string]modules.Content{}, PreferSource: o.PreferSource,
	}
	if config.System, err = o.openSystem(opener, image); err != nil {
		return config, err
	}
	if config.Unnamed.Classes, err = opener.ClassPath(o.ClassPath); err != nil {
		return config, err
	}
	if o.SourcePath == nil {
		config.Unnamed.Sources = folders(o.ClassPath)
	}
	for module, path := range m.Patches {
		classes, err := opener.ClassPath(path)
		if err != nil {
			return config, err
		}
		config.Patches[module] = modules.Content{Classes: classes, Sources: folders(path)}
	}
	if config.Own, err = opener.ModulePath(m.UpgradePath); err == nil {
		config.Path, err = opener.ModulePath(m.Path)
	}
	return config, err
}

func (o *Options) openSystem(opener *modules.Opener, image *classpath.Image) (modules.System, error) {
	switch home := o.Modules.System; {
	case o.LevelAPI && o.Level < classpath.Release:
		return opener.History(filepath.Join(filepath.Dir(image.Path()), "ct.sym"))
	case home == "none":
		return modules.NoSystem(), nil
	case home != "":
		system, err := opener.JDK(home)
		if err != nil {
			err = usageError{fmt.Errorf("illegal argument for --system: %s", home)}
		}
		return system, err
	}
	return modules.Image{Image: image}, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func folders(paths []string) (list []modules.Folder) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			list = append(list, modules.Folder(path))
		}
	}
	return list
}
