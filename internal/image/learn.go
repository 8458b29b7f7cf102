package image

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
)

// Caches is a user's cache. An image for a program holds all that the library's does, so a run needs only one.
type Caches struct{ Library, Programs Cache }

// The usual limits of the two.
const (
	libraryLimit = 256 << 20
	programLimit = 1 << 30
)

// Locate returns the user's cache, which need not exist yet.
func Locate(getenv func(string) string) (Caches, error) {
	root := getenv("BROMO_CACHE")
	if shared := getenv("XDG_CACHE_HOME"); root == "" && filepath.IsAbs(shared) {
		root = filepath.Join(shared, "bromo")
	}
	if root == "" {
		home := getenv("HOME")
		if _, err := os.Stat(home); err != nil {
			return Caches{}, errors.New("there is no home folder, and BROMO_CACHE is not set")
		}
		root = filepath.Join(home, ".cache", "bromo")
	}
	return CachesIn(root), nil
}

// CachesIn returns the cache in a folder.
func CachesIn(root string) Caches {
	return Caches{Cache{filepath.Join(root, "jdk"), libraryLimit}, Cache{filepath.Join(root, "programs"), programLimit}}
}

// Root returns the folder that holds both.
func (c Caches) Root() string { return filepath.Dir(c.Library.Folder) }

// Reserve returns the right to learn. If another process has it, it fails or waits. The right is the locked folder of the
// programs' images, and lasts until every process that has inherited the file has closed it.
func (c Caches) Reserve(wait bool) (*os.File, error) {
	dir, err := c.Programs.openToWrite(wait)
	return dir.File, err
}

// Latest returns the checksum of the program's image as it is now, or zero.
func (c Caches) Latest(r *Recipe) uint32 {
	dir, err := openFolder(c.Programs.Folder)
	if err != nil {
		return 0
	}
	defer release(dir.File)
	if img := dir.sound(r); img != nil {
		return img.checksum
	}
	return 0
}

// Learn gives the library's image its code, if it has none, and then, unless run is nil, makes the program's image. The run
// started from the program's image with the checksum from, or that is zero. The caller has the right from Reserve.
//
// An error from overrun is saved in place of the program's image, so that no later run tries again. The work is then
// left running, and the process should end.
func (c Caches) Learn(r *Recipe, run *account.Account, from uint32, overrun <-chan error) error {
	if err := c.Library.Warm(r.WithoutProgram()); err != nil || run == nil {
		return err
	}
	p := plan{generation: 1, accounts: []*account.Account{run}, gathers: true, overrun: overrun}
	if from != 0 {
		earlier, m, err := c.Programs.account(r)
		if err != nil || m.checksum != from { // its loaders would not be numbered as the run's are
			return err
		}
		p.generation, p.accounts = m.generation+1, append(p.accounts, earlier)
	}
	dir, err := openFolder(c.Programs.Folder)
	if err != nil {
		return err
	}
	defer release(dir.File)
	return c.Programs.saveIn(dir, r, p)
}

// Warm saves the library's image with its code, unless that is there. It waits for any other writer.
func (c Cache) Warm(r *Recipe) error {
	dir, err := c.openToWrite(true)
	if err != nil {
		return err
	}
	defer release(dir.File)
	if img := dir.sound(r); img != nil && (img.generation > 0 || img.refusal != "") {
		return nil
	}
	if err := c.saveIn(dir, r, plan{generation: 1}); err != nil {
		return err
	}
	if img := dir.sound(r); img != nil && img.refusal != "" { // the booted VM alone is better than nothing
		return c.saveIn(dir, r, plan{generation: 1, bare: true})
	}
	return nil
}

// Account returns what the cache has learned of a program, or nil.
func (c Caches) Account(r *Recipe) *account.Account {
	told, _, _ := c.Programs.account(r)
	return told
}

func (c Cache) account(r *Recipe) (*account.Account, manifest, error) {
	dir, err := openFolder(c.Folder)
	if err != nil {
		return nil, manifest{}, err
	}
	defer release(dir.File)
	img, file, err := dir.find(r)
	if err != nil {
		return nil, manifest{}, err
	}
	defer release(file)
	text, err := img.readAccount(file)
	if err != nil {
		return nil, manifest{}, err
	}
	told, err := account.Decode(text)
	return told, img.manifest, err
}

// HasCode reports whether the image has been through Learn.
func (img *Image) HasCode() bool { return img.generation > 0 }

// Checksum tells one image of a program from the next.
func (img *Image) Checksum() uint32 { return img.checksum }

// IsWorthReplacing reports whether a new image of a program is due, after a run that it would have spared some of its
// processor time. A program that is never the same twice is learned ever more seldom.
func (img *Image) IsWorthReplacing(spared, used time.Duration) bool {
	const leastSpared, freeGenerations, longestWait = time.Millisecond, 3, time.Hour
	share, wait := time.Duration(50), time.Duration(0)
	if img.ofProgram && img.generation >= freeGenerations {
		share, wait = 10, min(time.Minute<<min(img.generation-freeGenerations, 8), longestWait)
	}
	return spared >= max(leastSpared, used/share) && time.Since(img.written) >= wait
}
