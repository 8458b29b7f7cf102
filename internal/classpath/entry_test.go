package classpath

import (
	"archive/zip"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPathSearchesInOrder(t *testing.T) {
	var jar strings.Builder
	w := zip.NewWriter(&jar)
	if err := errors.Join(w.AddFS(fstest.MapFS{"p/A.class": {Data: []byte("jar A")}, "p/B.class": {Data: []byte("jar B")}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	root := writeFiles(t, map[string]string{"classes/p/A.class": "folder A", "lib.jar": jar.String(), "bad.jar": "text"})
	path, err := OpenPath([]string{root + "/missing", root + "/classes", root + "/lib.jar"})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = path.Close() }()
	for name, want := range map[string]string{"p/A.class": "classes: folder A", "p/B.class": "lib.jar: jar B"} {
		content, entry, err := path.Resource(name)
		if err != nil || filepath.Base(entry.Path)+": "+string(content) != want {
			t.Errorf("%s: got %q, %v; want %q", name, content, err, want)
		}
	}
	for _, name := range []string{"p/C.class", "../lib.jar", "p/A.class/B.class"} {
		if _, _, err := path.Resource(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := OpenPath([]string{root + "/bad.jar"}); err == nil || !strings.Contains(err.Error(), "bad.jar is not a valid jar") {
		t.Errorf("damaged jar: %v", err)
	}
}
