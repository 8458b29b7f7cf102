package modules

import (
	"archive/zip"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// System is the class library of one release.
type System interface {
	Location
	moduleOf(pkg string) string
	declaration(module string) []byte
	names() []string
}

// Image is the class library in a JDK's lib/modules.
type Image struct{ *classpath.Image }

// JDK opens the class library of the JDK in a folder.
func (o *Opener) JDK(home string) (System, error) {
	image, err := classpath.OpenImage(classpath.JDK{Home: home}.ImagePath())
	if err != nil {
		return nil, err
	}
	o.closeLater(image)
	return Image{image}, nil
}

// Has implements Location.
func (i Image) Has(pkg string) bool { return i.moduleOf(pkg) != "" }

// Class implements Location.
func (i Image) Class(name string) ([]byte, time.Time) {
	data, _ := i.Resource(i.moduleOf(PackageOf(name)), name+".class")
	return data, time.Time{}
}

func (i Image) moduleOf(pkg string) string {
	module, _ := i.ModuleOf(pkg)
	return module
}

func (i Image) declaration(module string) []byte {
	data, _ := i.Resource(module, Declaration+".class")
	return data
}

func (i Image) names() (names []string) {
	for resource := range i.Names() {
		if resource.Name == Declaration+".class" {
			names = append(names, resource.Module)
		}
	}
	slices.Sort(names)
	return names
}

// history is the API of an earlier release.
type history struct {
	index
	modules      map[string]string // by package
	declarations map[string]*zip.File
}

// History opens the API of the opener's release in a JDK's lib/ct.sym. That is an archive of class files without
// code, named as in 9AB/java.base/java/lang/Object.sig, where each digit of base 36 is a release that has the file.
func (o *Opener) History(file string) (System, error) { return once(&o.histories, file, o.readHistory) }

func (o *Opener) readHistory(file string) (System, error) {
	archive, err := o.archive(file)
	if err != nil {
		return nil, err
	}
	h := history{newIndex(len(archive.File) / 4), map[string]string{}, map[string]*zip.File{}}
	digit := strings.ToUpper(strconv.FormatInt(int64(o.Release), 36))
	for _, f := range archive.File {
		releases, rest, _ := strings.Cut(f.Name, "/")
		module, rest, _ := strings.Cut(rest, "/")
		switch class, ok := strings.CutSuffix(rest, ".sig"); {
		case !ok || !strings.Contains(releases, digit):
		case class == Declaration:
			h.declarations[module] = f
		default:
			h.add(class+".class", f)
			h.modules[PackageOf(class)] = module
		}
	}
	return h, nil
}

func (h history) moduleOf(pkg string) string       { return h.modules[pkg] }
func (h history) declaration(module string) []byte { return read(h.declarations[module]) }
func (h history) names() []string                  { return slices.Sorted(maps.Keys(h.declarations)) }

// NoSystem is the class library of a build that brings its own.
func NoSystem() System { return history{} }

// share is one module's part of the class library.
type share struct {
	System
	module string
}

func (s share) Has(pkg string) bool { return s.moduleOf(pkg) == s.module }
