package platform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCgroupMemoryLimit(t *testing.T) {
	mount := t.TempDir()
	for name, text := range map[string]string{
		"a/memory.max":                 "500\n",
		"a/b/memory.max":               "max\n",
		"a/c/memory.max":               "200\n",
		"big/memory.max":               "9000\n",
		"memory/memory.limit_in_bytes": "300\n",
	} {
		file := filepath.Join(mount, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for membership, want := range map[string]uint64{
		"":                                1000,
		"0::/big\n":                       1000,
		"0::/a/b\n":                       500,
		"0::/a/c\n":                       200,
		"3:cpu:/a/c\n2:memory:/hidden/\n": 300,
	} {
		if got := cgroupMemoryLimit(membership, mount, 1000); got != want {
			t.Errorf("limit for %q = %d, want %d", membership, got, want)
		}
	}
}
