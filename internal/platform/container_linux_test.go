package platform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestContainerLimits(t *testing.T) {
	mount := t.TempDir()
	for name, text := range map[string]string{
		"a/memory.max":                 "500\n",
		"a/b/memory.max":               "max\n",
		"a/c/memory.max":               "200\n",
		"a/memory.current":             "450\n",
		"a/cpu.max":                    "250000 100000\n",
		"a/b/cpu.max":                  "max 100000\n",
		"a/c/cpu.max":                  "20000 100000\n",
		"memory/memory.usage_in_bytes": "100\n",
		"cpu/cpu.cfs_quota_us":         "-1\n",
		"cpu/cpu.cfs_period_us":        "100000\n",
		"cpu/a/cpu.cfs_quota_us":       "100000\n",
		"cpu/a/cpu.cfs_period_us":      "50000\n",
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
	type limits struct{ memory, free, processors uint64 }
	for membership, want := range map[string]limits{
		"":          {1000, 900, 8},
		"0::/big\n": {1000, 900, 8},
		"0::/a/b\n": {500, 50, 3},
		"0::/a/c\n": {200, 50, 1},
		"4:cpuset:/a\n3:cpu,cpuacct:/\n2:memory:/hidden/\n": {300, 200, 8},
		"3:cpu,cpuacct:/a/c\n1:name=systemd:/a\n":           {1000, 900, 2},
	} {
		c := container{membership, mount}
		if got := (limits{c.memory(1000), c.freeMemory(900), c.processors(8)}); got != want {
			t.Errorf("limits for %q = %v, want %v", membership, got, want)
		}
	}
}
