package classpath

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"testing"
)

func TestSubsetHoldsTheNamedFilesAndNoOthers(t *testing.T) {
	whole := installedImage(t)
	var names []ResourceName
	for name := range whole.Names() {
		if name.Module == "java.sql" || name.Module == "java.xml" {
			names = append(names, name)
		}
	}
	index, contents, err := whole.Subset(names)
	if err != nil {
		t.Fatal(err)
	}
	filled := 0
	subset, err := NewImage("subset", slices.Concat(append([][]byte{index}, contents...)...), func(_, _ uint64) error {
		filled++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		want, _ := whole.Resource(name.Module, name.Name)
		if got, err := subset.Resource(name.Module, name.Name); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%v differs: %v", name, err)
		}
	}
	if filled != len(names) {
		t.Errorf("%d of %d files were filled", filled, len(names))
	}
	if _, err := subset.Resource("java.base", "java/lang/Object.class"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that was left out gives %v", err)
	}
	for pkg, want := range map[string]string{"javax.sql": "java.sql", "java.lang": ""} {
		if got, _ := subset.ModuleOf(pkg); got != want {
			t.Errorf("%s is in %q, want %q", pkg, got, want)
		}
	}
}
