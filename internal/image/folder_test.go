package image

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T) folder {
	path := filepath.Join(t.TempDir(), "jdk")
	check(t, os.Mkdir(path, 0o700))
	dir, err := openFolder(path)
	check(t, err)
	t.Cleanup(func() { release(dir.File) })
	return dir
}

func (f folder) expect(t *testing.T, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(f.Name())
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestEvictionTakesTheLeastRecentlyUsed(t *testing.T) {
	dir := newFolder(t)
	for age, name := range []string{"a.image", "b.image", "c.image", "d.image", "e.image", "notes"} {
		path, when := filepath.Join(dir.Name(), name), time.Now().Add(-time.Duration(age+1)*24*time.Hour)
		check(t, errors.Join(os.WriteFile(path, make([]byte, 10_000), 0o600), os.Chtimes(path, when, when)))
	}
	used, err := dir.open("d.image")
	check(t, err)
	defer release(used)
	dir.markUsed(used)
	check(t, dir.evict(25_000, "e.image"))
	dir.expect(t, "a.image", "d.image", "e.image", "notes")
	check(t, Cache{Folder: dir.Name()}.Clear())
	dir.expect(t, "notes")
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	dir := newFolder(t)
	check(t, os.WriteFile(filepath.Join(dir.Name(), draftName), []byte("of a killed writer"), 0o600))
	err := dir.write("a.image", func(file *os.File) error {
		_, err := file.WriteString("half")
		return errors.Join(err, unix.ENOSPC)
	})
	if !errors.Is(err, unix.ENOSPC) {
		t.Errorf("got %v", err)
	}
	dir.expect(t)
	check(t, dir.write("a.image", func(*os.File) error { return nil }))
	dir.expect(t, "a.image")
}

func TestOneWriterAtATime(t *testing.T) {
	first := newFolder(t)
	second, err := openFolder(first.Name())
	check(t, err)
	defer release(second.File)
	check(t, first.lock(false))
	if err := second.lock(false); !errors.Is(err, unix.EWOULDBLOCK) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyPrivateFilesAreOpened(t *testing.T) {
	dir := newFolder(t)
	in := func(name string) string { return filepath.Join(dir.Name(), name) }
	check(t, errors.Join(os.WriteFile(in("shared"), nil, 0o600), os.Chmod(in("shared"), 0o620),
		os.WriteFile(in("own"), nil, 0o600), os.Symlink("own", in("link")), unix.Mkfifo(in("pipe"), 0o600)))
	for name, want := range map[string]string{"shared": "another user could write", "link": "symbolic links", "pipe": "wrong kind of file"} {
		if _, err := dir.open(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	check(t, os.Chmod(dir.Name(), 0o777))
	if _, err := openFolder(dir.Name()); err == nil || err.Error() != "another user could write "+dir.Name() {
		t.Errorf("got %v", err)
	}
}

func TestLocate(t *testing.T) {
	home := t.TempDir()
	for _, test := range []struct{ own, shared, home, want string }{
		{"/own", "/shared", home, "/own/jdk"},
		{"", "/shared", home, "/shared/bromo/jdk"},
		{"", "relative", home, home + "/.cache/bromo/jdk"},
		{"", "", home + "/missing", ""},
		{"", "", "", ""},
	} {
		env := map[string]string{"BROMO_CACHE": test.own, "XDG_CACHE_HOME": test.shared, "HOME": test.home}
		if got, err := Locate(func(name string) string { return env[name] }); got.Library.Folder != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%v: got %q and %v, want %q", env, got.Library.Folder, err, test.want)
		}
	}
}
