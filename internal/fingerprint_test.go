package internal

import (
	"io/fs"
	"os/exec"
	"strings"
	"testing"
)

func TestFingerprintCoversWhatSavesAnImage(t *testing.T) {
	const files = `{{$p := .ImportPath}}{{range .GoFiles}}{{$p}}/{{.}} {{end}}{{range .SFiles}}{{$p}}/{{.}} {{end}}`
	list, err := exec.Command("go", "list", "-deps", "-f", files, "./image").Output()
	if err != nil || !strings.Contains(string(list), "internal/vm/") {
		t.Fatalf("go list gave %q, %v", list, err)
	}
	for file := range strings.FieldsSeq(string(list)) {
		if name, ok := strings.CutPrefix(file, "github.com/bromo-vm/bromo/internal/"); ok {
			if _, err := fs.Stat(source, name); err != nil {
				t.Errorf("add %s to the patterns of go:embed", name)
			}
		}
	}
}
