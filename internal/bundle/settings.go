package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Where a program sees the files section, and the folders in that.
const (
	mountPoint   = "/proc/bromo" // nobody can make a real file here, or write one by mistake
	jdkFolder    = "jdk"
	appFolder    = "app"
	pinnedFolder = "pinned" // what manifests name by absolute paths, which is also mounted at those
	settingsFile = "settings"
	absentFile   = "absent" // lines of a package and its module, for those of the JDK that were left out
)

// settings say what an executable runs.
type settings struct {
	// words are a java command line, up to the program's own arguments.
	words []string
	// modules are the JDK's that are carried, and absent its others.
	modules, absent []string
	pinned          []string
	// jdk has the fields of classpath.JDK that come from its release file.
	jdk []string
}

func (s *settings) lists() [5]*[]string {
	return [...]*[]string{&s.words, &s.modules, &s.absent, &s.pinned, &s.jdk}
}

// encode writes each text after the number of its list, and before a zero byte, which no word or path can hold.
func (s *settings) encode() (data []byte) {
	for i, list := range s.lists() {
		for _, text := range *list {
			data = append(append(append(data, byte('0'+i)), text...), 0)
		}
	}
	return data
}

func decodeSettings(data []byte) *settings {
	s := new(settings)
	for text := range strings.SplitSeq(string(data), "\x00") {
		if lists := s.lists(); text != "" && int(text[0]-'0') < len(lists) {
			list := lists[text[0]-'0']
			*list = append(*list, text[1:])
		}
	}
	return s
}

// carriedJDK takes the arguments of classpath.NewImage.
func (s *settings) carriedJDK(library []byte, fill func(offset, size uint64) error) (classpath.JDK, error) {
	jdk := classpath.JDK{Home: path.Join(mountPoint, jdkFolder), Feature: classpath.Release}
	for i, field := range []*string{&jdk.Version, &jdk.RuntimeVersion, &jdk.Date, &jdk.Vendor} {
		if i < len(s.jdk) {
			*field = s.jdk[i]
		}
	}
	var err error
	jdk.Carried, err = classpath.NewImage(jdk.ImagePath(), library, fill)
	return jdk, err
}

// options parses the command line of a run. Of the environment, only what the VM itself reads counts.
func (s *settings) options(args []string, getenv func(string) string) (*options.Options, error) {
	opts, err := options.Parse(slices.Concat(s.words, args), func(name string) string {
		if name == "JAVA_TOOL_OPTIONS" || name == "_JAVA_OPTIONS" {
			return getenv(name)
		}
		return ""
	})
	if err == nil {
		err = s.limitModules(opts)
	}
	return opts, err
}

// limitModules keeps a VM to the modules that are carried.
func (s *settings) limitModules(opts *options.Options) error {
	for _, module := range addedModules(opts) {
		if slices.Contains(s.absent, module) {
			return fmt.Errorf("this executable does not carry the module %s; build it again with --add-modules %[1]s", module)
		}
	}
	// The library has tables of all the modules that the JDK was linked with. It must either be limited
	// to the carried ones, which a boot image can be, or ignore the tables and look in lib/modules.
	limit := options.Property{Key: "jdk.module.limitmods", Value: strings.Join(s.modules, ",")}
	if slices.ContainsFunc(opts.Properties, func(p options.Property) bool {
		return p.Key == limit.Key || p.Key == "jdk.module.path" || p.Key == "jdk.module.upgrade.path" ||
			strings.HasPrefix(p.Key, addModulesPrefix) && strings.Contains(p.Value, "ALL-SYSTEM")
	}) {
		limit = options.Property{Key: "jdk.system.module.finder.disableFastPath", Value: "true"}
	}
	if s.absent != nil {
		opts.Properties = append(opts.Properties, limit)
	}
	return nil
}

func (s *settings) mounts(files fs.FS) (map[string]fs.FS, error) {
	mounts := map[string]fs.FS{mountPoint: files}
	for _, point := range s.pinned {
		var err error
		if mounts[point], err = fs.Sub(files, path.Join(pinnedFolder, point)); err != nil {
			return nil, err
		}
	}
	return mounts, nil
}

const addModulesPrefix = "jdk.module.addmods."

func addedModules(opts *options.Options) (modules []string) {
	for _, p := range opts.Properties {
		if strings.HasPrefix(p.Key, addModulesPrefix) {
			modules = append(modules, strings.FieldsFunc(p.Value, func(r rune) bool { return r == ',' })...)
		}
	}
	return modules
}
