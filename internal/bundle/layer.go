package bundle

import (
	"path"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/bundle/guess"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// planLayer chooses what is compiled ahead of time: what the cache has seen the program use, or else what its class
// files suggest, and what a training run uses.
func (b *builder) planLayer() (layer image.Layer, err error) {
	known, source := b.Cached, "the cache's profiles"
	if !b.adoptCached() {
		if known, err = b.guess(); err != nil {
			return layer, err
		}
		source = "the class files"
	}
	layer.Accounts = []*account.Account{known}
	if b.Train {
		// Saved code profiles a method from its first call, so fewer of its paths come as a surprise later. But it
		// does not tell of all that ran, by which the library of a tiny program is narrowed.
		draft := layer
		if b.needs.IsTiny() {
			draft = image.Layer{}
		}
		told, err := b.train(draft)
		if err != nil {
			return layer, err
		} else if told != nil {
			layer.Accounts, source = []*account.Account{told, known}, "that run and "+source
		}
	}
	if launch.RulesOutImage(b.runOptions) == nil {
		b.progress("Compiling ahead of time, from %s", source)
	}
	if b.needs.IsTiny() {
		layer.Library, err = b.narrowLibrary(layer.Accounts)
	} else {
		layer.Gathers = b.Train || known == b.Cached
	}
	return layer, err
}

// adoptCached fits the cache's account to the executable, and reports whether it still tells of this program. Classes that
// are not carried must go: they are out of date, or were made from a user's data, such as a script.
func (b *builder) adoptCached() bool {
	if b.Cached == nil {
		return false
	}
	classes := b.Cached.Classes
	isMain := func(c account.Class) bool {
		return c.Name == b.main && (c.Origin == account.FromJDK || b.needs.Holds(c.Bytes))
	}
	main := slices.IndexFunc(classes, isMain)
	if main < 0 && b.Options.Mode != options.ModeModule {
		return false
	}
	launched := account.ApplicationLoader
	if b.Options.Mode == options.ModeSource { // whose classes are now on the class path
		launched = classes[main].Loader
	}
	renumber := func(l *account.Loader) {
		if *l == launched {
			*l = account.ApplicationLoader
		}
	}
	for i := range classes {
		c := &classes[i]
		renumber(&c.Loader)
		for j := range c.Initiators {
			renumber(&c.Initiators[j])
		}
		if c.Origin == account.FromBytes && !b.needs.Holds(c.Bytes) {
			b.Cached.Forget(account.ClassIndex(i))
		}
	}
	return true
}

// narrowLibrary returns the part of the library's account that is about classes that the program is seen to use. The
// cache's account has all of the library's merged into it, and is narrowed too.
func (b *builder) narrowLibrary(accounts []*account.Account) (*account.Account, error) {
	library, err := image.LibraryAccount()
	if err != nil {
		return nil, err
	}
	isNear, unused, ticks := b.needs.Neighbourhood(), map[string]bool{}, ticksByClass(library)
	for name := range ticks {
		unused[name] = !isNear(name)
	}
	narrowed := []*account.Account{library}
	for _, told := range accounts {
		for name, n := range ticksByClass(told) {
			unused[name] = unused[name] && told == b.Cached && n <= ticks[name]
		}
		if told == b.Cached {
			narrowed = append(narrowed, told)
		}
	}
	for _, told := range narrowed {
		for i, c := range told.Classes {
			if c.Origin == account.FromJDK && unused[c.Name] {
				told.Forget(account.ClassIndex(i))
			}
		}
	}
	return library, nil
}

// ticksByClass says how much has been profiled of each class of the JDK in an account.
func ticksByClass(told *account.Account) map[string]uint64 {
	sums := make([]uint64, len(told.Classes))
	for _, m := range told.Methods {
		sums[m.Class] += uint64(m.Ticks)
	}
	ticks := map[string]uint64{}
	for i, c := range told.Classes {
		if c.Origin == account.FromJDK {
			ticks[c.Name] = sums[i]
		}
	}
	return ticks
}

// guess makes an account from the class files.
func (b *builder) guess() (told *account.Account, err error) {
	loaders, err := b.index.Loaders(b.image)
	if err != nil {
		return nil, err
	}
	err = b.readingClasses(func(read classReader) {
		told = guess.Account(append([]string{b.main}, b.needs.Providers...), func(name string) account.Class {
			if module, ok := b.index.Packages[path.Dir(name)]; ok && b.carries(module) {
				data, _ := b.image.Resource(module, name+".class") // a class that cannot be read is one that is not there
				return account.Class{Origin: account.FromJDK, Loader: loaders[module], Name: name, Module: module, Bytes: data}
			}
			return account.Class{Origin: account.FromBytes, Loader: account.ApplicationLoader, Name: name, Bytes: read(name)}
		})
	})
	return told, err
}
