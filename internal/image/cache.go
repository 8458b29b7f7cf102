package image

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/vm"
)

// Cache keeps images on disk. Any number of processes may share it, and any of its files may vanish.
type Cache struct {
	// Folder holds the images. It is made when the first is saved.
	Folder string
	// Limit bounds their total size in bytes.
	Limit int64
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
	if err := r.RulesOutImage(); err != nil {
		return nil, nil, err
	}
	dir, err := openFolder(c.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, unusableError{errNotSaved}
	} else if err != nil {
		return nil, nil, err
	}
	defer release(dir.File)
	img, file, err := dir.find(r)
	if err != nil {
		return nil, nil, err
	}
	defer release(file)
	if !dir.check(file, &img.manifest) {
		return nil, nil, unusableError{errDamaged}
	}
	if err := img.suits(r); err != nil {
		return nil, nil, err
	}
	machine, err := img.load(file, newMachine)
	return machine, img, err
}

// find opens the recipe's image, and reads its manifest.
func (f folder) find(r *Recipe) (*Image, *os.File, error) {
	key, err := r.key()
	if err != nil {
		return nil, nil, err
	}
	file, err := f.open(fileName(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, unusableError{errNotSaved}
	} else if err != nil {
		return nil, nil, unusableError{err}
	}
	img := &Image{path: file.Name(), ofProgram: r.Program != ""}
	if img.manifest, err = readManifest(file); err == nil && !slices.Equal(img.key, key) {
		err = errNotSaved
	}
	if err != nil {
		release(file)
		return nil, nil, unusableError{err}
	}
	img.written = f.markUsed(file)
	return img, file, nil
}

// sound returns the recipe's image if it is there and as it was written, or nil.
func (f folder) sound(r *Recipe) *Image {
	img, file, err := f.find(r)
	if err != nil {
		return nil
	}
	defer release(file)
	if !f.check(file, &img.manifest) {
		return nil
	}
	return img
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

// Obtain is Restore for the library's image. If that is missing or damaged it first saves the booted VM alone, unless
// another process is writing: booting is quicker than waiting.
func (c Cache) Obtain(r *Recipe, newMachine NewMachine) (*vm.VM, *Image, error) {
	machine, img, err := c.Restore(r, newMachine)
	if _, mendable := errors.AsType[unusableError](err); !mendable {
		return machine, img, err
	}
	dir, err := c.openToWrite(false)
	if err != nil {
		return nil, nil, err
	}
	err = c.saveIn(dir, r, plan{})
	if release(dir.File); err != nil {
		return nil, nil, err
	}
	return c.Restore(r, newMachine)
}

// openToWrite returns the folder with its lock, having made it if need be.
func (c Cache) openToWrite(wait bool) (folder, error) {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return folder{}, err
	}
	dir, err := openFolder(c.Folder)
	if err != nil {
		return dir, err
	}
	if err = dir.lock(wait); err != nil {
		release(dir.File)
	} else if err = dir.checkRoom(); err != nil {
		release(dir.File)
	}
	return dir, err
}

// Obstacle says why no image could be saved now, if the folder shows that.
func (c Cache) Obstacle() error {
	dir, err := openFolder(c.Folder)
	if err != nil {
		return unlessMissing(err)
	}
	defer release(dir.File)
	return dir.checkRoom()
}

func (c Cache) saveIn(dir folder, r *Recipe, p plan) error {
	key, err := r.key()
	if err != nil {
		return err
	}
	if err := dir.write(fileName(key), func(file *os.File) error { return dump(file, r, key, p) }); err != nil {
		return err
	}
	if p.generation > 0 { // so nobody is waiting, and the next run need not check it
		time.Sleep(clockTick)
		dir.sound(r)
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
	// Problem says why no run can start from the file, if none can.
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
		m, err := dir.inspect(info.Name())
		if m.key != nil {
			entries[i].Options, entries[i].Problem = m.key[commonKeyLines:], m.refusal
			entries[i].Differences = differences(m.key, key)
			entries[i].Surroundings = differences(m.key[:commonKeyLines], key[:commonKeyLines])
		}
		if err != nil {
			entries[i].Problem = err.Error()
		}
	}
	return entries, err
}

// inspect checks an image. It returns the manifest even if only that is sound.
func (f folder) inspect(name string) (manifest, error) {
	file, err := f.open(name)
	if err != nil {
		return manifest{}, err
	}
	defer release(file)
	m, err := readManifest(file)
	if err == nil && !f.check(file, &m) {
		err = errDamaged
	}
	return m, err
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
	return errors.Join(dir.remove(draftName), dir.evict(0, ""))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
