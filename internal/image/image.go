// Package image saves a booted VM as a file, and starts later VMs from it.
//
//	Recipe ── dump ──► file in the Cache ── Restore ──► memory ── Resume ──► a running VM
//	            ▲                                                                  │
//	            └─────────────── Learn ─────── account ─────── Tell ───────────────┘
//
// Invariants:
//   - An image is a function of its Recipe and accounts. The VM that is dumped runs none of the program,
//     and can reach no clock, file or seed (guard.go). Where it must have a value that belongs to one
//     process it gets a placeholder, and none of those may be left in what is saved.
//   - Resume puts this process's values where the placeholders were (refresh.go).
//   - Every failure before Resume is a miss, after which the caller boots as if there were no cache.
package image

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Recipe is all that decides what booting leaves behind.
type Recipe struct {
	JDK classpath.JDK
	// Encoding is the locale's, which the standard streams and the file system are built on.
	Encoding string
	// Properties are those of the command line. Only the ones that shape booting reach the image.
	Properties                      []native.Property
	SystemAssertions, EnablePreview bool
	// Program names the program that the image is for, if it is not the library's.
	Program string
	// Library opens the class library for a VM with these settings, and with other properties.
	Library func([]native.Property) (vm.Library, error)
	// Prepare adds what the launcher wants every run to find.
	Prepare func(*vm.Thread) error
}

// isKeyed reports whether each value of a property gets an image of its own.
func isKeyed(name string) bool {
	switch name {
	case "file.encoding", "stdin.encoding", "stdout.encoding", "stderr.encoding", "sun.stdout.encoding", "sun.stderr.encoding",
		"sun.java.launcher.mode":
		return true
	}
	return strings.HasPrefix(name, "jdk.module.")
}

// rulesOutImage reports whether a property has booting read the user's files, or print.
func rulesOutImage(name string) bool {
	switch name {
	case "jdk.module.path", "jdk.module.upgrade.path", "jdk.module.patch.0", "jdk.boot.class.path.append",
		"jdk.module.validation", "jdk.module.showModuleResolution":
		return true
	}
	return false
}

// WithoutProgram returns the recipe of the library's image for the same settings.
func (r *Recipe) WithoutProgram() *Recipe {
	library := *r
	library.Program = ""
	return &library
}

// KeyedProperties returns the properties that shape booting.
func (r *Recipe) KeyedProperties() []native.Property {
	keyed := slices.DeleteFunc(slices.Clone(r.Properties), func(p native.Property) bool { return !isKeyed(p.Key) })
	slices.SortFunc(keyed, func(a, b native.Property) int { return strings.Compare(a.Key, b.Key) })
	return keyed
}

// RulesOutImage says why no image can be made of the recipe, if that is plain without booting.
func (r *Recipe) RulesOutImage() error {
	for _, p := range r.Properties {
		if rulesOutImage(p.Key) {
			return fmt.Errorf("booting with %s depends on more than the JDK", p.Key)
		}
	}
	return nil
}

// key spells the recipe out, as lines of "what: value".
func (r *Recipe) key() ([]string, error) {
	options, err := r.optionsKey()
	if err != nil {
		return nil, err
	}
	build, err := identifyBuild()
	if err != nil {
		return nil, err
	}
	modules, err := identify(r.JDK.ImagePath())
	if err != nil {
		return nil, err
	}
	key := []string{
		"bromo: " + build, "JDK: " + r.JDK.Home, "class library: " + modules,
		fmt.Sprint("page size: ", os.Getpagesize()), "encoding: " + r.Encoding,
	}
	return append(key, options...), nil
}

// optionsKey returns the lines of a key that the command line decides.
func (r *Recipe) optionsKey() (key []string, err error) {
	if r.SystemAssertions {
		key = append(key, "system assertions: on")
	}
	if r.EnablePreview {
		key = append(key, "preview: on")
	}
	for _, p := range r.KeyedProperties() {
		key = append(key, p.Key+": "+p.Value)
	}
	if r.Program != "" {
		key = append(key, "program: "+r.Program)
	}
	return key, r.RulesOutImage()
}

// commonKeyLines is how many lines every key starts with, before those of options.
const commonKeyLines = 5

// identify names a file's content without reading it. Nothing can write a file and keep its change time.
func identify(path string) (string, error) {
	var s unix.Stat_t
	if err := unix.Stat(path, &s); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return identity(&s), nil
}

func identity(s *unix.Stat_t) string {
	return fmt.Sprintf("inode %d/%d, %d bytes, changed %d", s.Dev, s.Ino, s.Size, s.Ctim.Nano())
}

func identifyBuild() (string, error) {
	// This link leads to the running file even if another has taken its name. An emulator redirects it only for open.
	if fd, err := unix.Open("/proc/self/exe", unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
		var s unix.Stat_t
		err = errors.Join(unix.Fstat(fd, &s), unix.Close(fd))
		return identity(&s), err
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return identify(path)
}

// Image describes a saved VM.
type Image struct {
	path      string
	reencode  bool // it was booted in a locale with another encoding
	ofProgram bool
	written   time.Time
	manifest
}

// IsOfProgram reports whether the image is a program's rather than the library's.
func (img *Image) IsOfProgram() bool { return img.ofProgram }

// ErrRefused is a miss that would recur however often the image were saved.
var ErrRefused = errors.New("this boot cannot be saved")

// suits checks that the image was dumped, and that the command line sets nothing that it has taken for unset.
func (img *Image) suits(r *Recipe) error {
	if img.refusal != "" {
		return fmt.Errorf("%w: %s", ErrRefused, img.refusal)
	}
	for _, p := range r.Properties {
		if slices.Contains(img.assumed, p.Key) {
			return fmt.Errorf("booting reads the property %s, which the command line sets", p.Key)
		}
		if p.Key == "java.io.tmpdir" {
			if info, err := os.Stat(p.Value); err != nil || !info.IsDir() {
				return errors.New("booting warns that java.io.tmpdir is no folder")
			}
		}
	}
	return nil
}
