package options

import (
	"path/filepath"
	"strings"
)

// Repeated is an option of the VM, taken apart to be given again where its files have other paths.
type Repeated struct {
	// Prefix is the whole option, unless that names folders and jars.
	Prefix string
	Paths  []string
}

// With spells the option with other paths.
func (r Repeated) With(paths []string) string {
	return r.Prefix + strings.Join(paths, string(filepath.ListSeparator))
}

// Repeat returns the VM's options, but for those that the launcher derives from the kind of program.
func (o *Options) Repeat() (repeated []Repeated) {
	for _, option := range o.VMArgs {
		isForSource := option == "--add-modules=ALL-DEFAULT" || strings.HasPrefix(option, "-Djdk.internal.javac.source=")
		if strings.HasPrefix(option, "-Djdk.module.main=") || o.Mode == ModeSource && isForSource {
			continue
		}
		list := pathsIn(option)
		repeated = append(repeated, Repeated{strings.TrimSuffix(option, list), filepath.SplitList(list)})
	}
	return repeated
}

// pathsIn returns the list of folders and jars that an option ends with, or "".
func pathsIn(option string) (list string) {
	switch name, value, _ := strings.Cut(option, "="); {
	case name == "--module-path" || name == "--upgrade-module-path":
		list = value
	case name == "--patch-module":
		_, list, _ = strings.Cut(value, "=")
	case strings.HasPrefix(option, "-Xbootclasspath/a:"):
		_, list, _ = strings.Cut(option, ":")
	}
	return list
}
