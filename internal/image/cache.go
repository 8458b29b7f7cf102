package image

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/vm"
)

// DefaultLimit is the usual Cache.Limit.
const DefaultLimit = 256 << 20

// Cache keeps images on disk. Any number of processes may share it, and any of its files may vanish.
type Cache struct {
	// Folder holds the images. It is made when the first is saved.
	Folder string
	// Limit bounds their total size in bytes.
	Limit int64
}

// Locate returns the user's cache, which need not exist yet.
func Locate(getenv func(string) string) (Cache, error) {
	root := getenv("BROMO_CACHE")
	if shared := getenv("XDG_CACHE_HOME"); root == "" && filepath.IsAbs(shared) {
		root = filepath.Join(shared, "bromo")
	}
	if root == "" {
		home := getenv("HOME")
		if _, err := os.Stat(home); err != nil {
			return Cache{}, errors.New("there is no home folder, and BROMO_CACHE is not set")
		}
		root = filepath.Join(home, ".cache", "bromo")
	}
	return Cache{Folder: filepath.Join(root, "jdk"), Limit: DefaultLimit}, nil
}

// fileName need not be unique, because a file repeats its key in full.
func fileName(key []string) string {
	return fmt.Sprintf("%08x%s", crc32.ChecksumIEEE([]byte(strings.Join(key, "\n"))), suffix)
}

// unusableError is a miss that saving the image would mend.
type unusableError struct{ error }

// NewMachine makes a VM that has neither booted nor been given a thread.
type NewMachine func() (*vm.VM, error)

// Restore returns a new VM with the memory of the recipe's image, ready for Resume. Its error explains a miss.
func (c Cache) Restore(r *Recipe, newMachine NewMachine) (*vm.VM, *Image, error) {
	key, err := r.key()
	if err != nil {
		return nil, nil, err
	}
	dir, err := openFolder(c.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, unusableError{errNotSaved}
	} else if err != nil {
		return nil, nil, err
	}
	defer release(dir.File)
	file, err := dir.open(fileName(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, unusableError{errNotSaved}
	} else if err != nil {
		return nil, nil, unusableError{err}
	}
	defer release(file)
	img := &Image{path: file.Name()}
	if img.manifest, err = readManifest(file); err != nil {
		return nil, nil, unusableError{err}
	} else if !slices.Equal(img.key, key) {
		return nil, nil, unusableError{errNotSaved}
	}
	dir.markUsed(file)
	if err := img.suits(r); err != nil {
		return nil, nil, err
	}
	machine, err := img.load(file, newMachine)
	return machine, img, err
}

var errNotSaved = errors.New("no image has been saved for these settings")

func (img *Image) load(file *os.File, newMachine NewMachine) (*vm.VM, error) {
	machine, err := newMachine()
	if err != nil {
		return nil, err
	}
	memory, err := machine.Heap.Restore(img.extent)
	if err == nil {
		if err = img.mapMemory(file, memory); err == nil {
			return machine, nil
		} else if errors.Is(err, errDamaged) {
			err = unusableError{err}
		}
	}
	return nil, errors.Join(err, machine.Heap.Close())
}

// Obtain is Restore, but first saves the image if it is missing or damaged. If another
// process is saving one, it waits only if told to: booting is quicker.
func (c Cache) Obtain(r *Recipe, newMachine NewMachine, wait bool) (*vm.VM, *Image, error) {
	machine, img, err := c.Restore(r, newMachine)
	if _, mendable := errors.AsType[unusableError](err); !mendable {
		return machine, img, err
	}
	if err := c.save(r, wait); err != nil {
		return nil, nil, err
	}
	return c.Restore(r, newMachine)
}

func (c Cache) save(r *Recipe, wait bool) error {
	key, err := r.key()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return err
	}
	dir, err := openFolder(c.Folder)
	if err != nil {
		return err
	}
	defer release(dir.File)
	if err := dir.lock(wait); err != nil {
		return err
	}
	if err := dir.write(fileName(key), func(file *os.File) error { return dump(file, r, key) }); err != nil {
		return err
	}
	return dir.evict(c.Limit, fileName(key))
}

// Path returns the file that the image was read from.
func (img *Image) Path() string { return img.path }

// Entry describes a file in the cache.
type Entry struct {
	Name string
	Size int64
	Used time.Time
	// Options are the parts of the key that a command line sets.
	Options []string
	// Differences names the parts of the key in which the image departs from the recipe given to List.
	// Surroundings is those of them that are no options.
	Differences, Surroundings []string
	// Problem says why no run can start from the file, if its manifest shows that.
	Problem string
}

// List describes the images, the most recently used first.
func (c Cache) List(r *Recipe) ([]Entry, error) {
	key, err := r.key()
	if err != nil {
		return nil, err
	}
	dir, err := openFolder(c.Folder)
	if err != nil {
		return nil, unlessMissing(err)
	}
	defer release(dir.File)
	images, err := dir.images()
	entries := make([]Entry, len(images))
	for i, info := range images {
		entries[i] = Entry{Name: info.Name(), Size: info.Size(), Used: info.ModTime()}
		if m, err := dir.manifestOf(info.Name()); err != nil {
			entries[i].Problem = err.Error()
		} else {
			entries[i].Options, entries[i].Problem = m.key[commonKeyLines:], m.refusal
			entries[i].Differences = differences(m.key, key)
			entries[i].Surroundings = differences(m.key[:commonKeyLines], key[:commonKeyLines])
		}
	}
	return entries, err
}

func (f folder) manifestOf(name string) (manifest, error) {
	file, err := f.open(name)
	if err != nil {
		return manifest{}, err
	}
	defer release(file)
	return readManifest(file)
}

// differences names the lines that two keys do not share.
func differences(a, b []string) (names []string) {
	for _, line := range slices.Concat(a, b) {
		name, _, _ := strings.Cut(line, ": ")
		if slices.Contains(a, line) != slices.Contains(b, line) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Clear removes the images, and nothing that bromo did not put there.
func (c Cache) Clear() error {
	dir, err := openFolder(c.Folder)
	if err != nil {
		return unlessMissing(err)
	}
	defer release(dir.File)
	if err := dir.lock(true); err != nil {
		return err
	}
	return errors.Join(unlessMissing(dir.remove(draftName)), dir.evict(0, ""))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
