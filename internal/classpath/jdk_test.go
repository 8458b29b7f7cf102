package classpath

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	root = filepath.Join(root, "with space")
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func fakeJDK(t *testing.T, version string) string {
	return writeFiles(t, map[string]string{
		"release":     "IMPLEMENTOR=\"Acme\"\r\nJAVA_VERSION=\"" + version + "\"\r\n",
		"lib/modules": "",
		"bin/java":    "",
	})
}

func TestFindJDK(t *testing.T) {
	old, first, second := fakeJDK(t, "1.8.0_402"), fakeJDK(t, "25.0.1"), fakeJDK(t, "25")
	links := t.TempDir()
	if err := os.Symlink(filepath.Join(second, "bin/java"), filepath.Join(links, "java")); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		env  map[string]string
		want JDK
	}{
		{map[string]string{"BROMO_JDK": first, "JAVA_HOME": second}, JDK{Home: first, Feature: 25, Version: "25.0.1", Vendor: "Acme"}},
		{map[string]string{"JAVA_HOME": first, "PATH": links}, JDK{Home: first, Feature: 25, Version: "25.0.1", Vendor: "Acme"}},
		{map[string]string{"JAVA_HOME": old, "PATH": old + "/bin:" + links}, JDK{Home: second, Feature: 25, Version: "25", Vendor: "Acme"}},
	} {
		if got, err := FindJDK(func(key string) string { return test.env[key] }); got != test.want {
			t.Errorf("%v: got %+v, %v", test.env, got, err)
		}
	}
	_, err := FindJDK(func(string) string { return old })
	if err == nil || !strings.Contains(err.Error(), "holds JDK 1.8.0_402, but bromo needs JDK 25") {
		t.Errorf("BROMO_JDK with an old JDK: %v", err)
	}
}
