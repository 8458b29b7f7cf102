package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// require adds a module that the command line names.
func (b *builder) require(module string) error {
	_, hasModulePath := b.Options.Property("jdk.module.path")
	switch {
	case module == "ALL-SYSTEM" || module == "ALL-DEFAULT":
		for _, module := range b.index.AllModules() {
			b.needs.Require(module)
		}
	case !b.index.HasModule(module) && !hasModulePath && module != "ALL-MODULE-PATH":
		return fmt.Errorf("there is no module %s; bromo --list-modules shows the JDK's", module)
	}
	b.needs.Require(module)
	return nil
}

// chooseModules settles which of the JDK's modules are carried.
func (b *builder) chooseModules() error {
	for _, module := range addedModules(b.Options) {
		if err := b.require(module); err != nil {
			return err
		}
	}
	for _, p := range b.Options.Properties { // --add-opens and the like would warn of a module that is not there
		if strings.HasPrefix(p.Key, "jdk.module.") {
			for word := range strings.FieldsFuncSeq(p.Value, func(r rune) bool { return strings.ContainsRune("/=,", r) }) {
				b.needs.Require(word)
			}
		}
	}
	s := &b.settings
	s.modules = b.needs.Modules()
	s.absent = append(s.absent, slices.DeleteFunc(b.index.AllModules(), b.carries)...)
	s.jdk = []string{b.JDK.Version, b.JDK.RuntimeVersion, b.JDK.Date, b.JDK.Vendor}
	var absent []byte
	for _, pkg := range slices.Sorted(maps.Keys(b.index.Packages)) {
		if module := b.index.Packages[pkg]; !b.carries(module) {
			absent = fmt.Appendln(absent, pkg, module)
		}
	}
	b.tree.add(absentFile, treeFile{data: absent})
	b.progress("Carrying %s of JDK %s: %s", count(len(s.modules), "module"), b.JDK.Version, strings.Join(s.modules, " "))
	return nil
}

func (b *builder) carries(module string) bool {
	_, found := slices.BinarySearch(b.settings.modules, module)
	return found
}

// carryHome adds the files of java.home that the carried modules read, and their licence notices.
func (b *builder) carryHome() error {
	names := []string{"release", "NOTICE", "conf", "lib/security", "lib/tzdb.dat", "lib/jrt-fs.jar"}
	if b.carries("jdk.compiler") {
		names = append(names, "lib/ct.sym") // for --release
	}
	for _, module := range b.settings.modules {
		names = append(names, "legal/"+module)
	}
	isPublic := func(file string, _ fs.FileInfo) bool { return filepath.Base(file) != "jmxremote.password" }
	for _, name := range names {
		if _, err := b.tree.copy(path.Join(jdkFolder, name), filepath.Join(b.JDK.Home, name), isPublic); err != nil {
			return fmt.Errorf("cannot carry the JDK's %s: %w", name, err)
		}
	}
	return nil
}
