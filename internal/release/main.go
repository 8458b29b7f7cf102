// Command release writes bromo's release archives and their checksums, from the root of a checkout:
//
//	go run ./internal/release [folder]
//
// The version is what Go reads from git: the commit's tag, or else a pseudo-version. The same commit and version of Go
// give the same bytes.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/bundle/cross"
)

const checksumsFile = "SHA256SUMS"

func main() {
	folder := cmp.Or(strings.Join(os.Args[1:], " "), "dist")
	if len(os.Args) > 2 || strings.HasPrefix(folder, "-") {
		fmt.Fprintln(os.Stderr, "Usage: go run ./internal/release [the folder to write to, in place of dist]")
		os.Exit(2)
	}
	if err := release(".", folder, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

// release writes nothing until all is built, since the folder may be in the checkout.
func release(checkout, folder string, log io.Writer) error {
	files, checksums := map[string][]byte{}, []byte(nil)
	for _, processor := range []string{"amd64", "arm64"} {
		fmt.Fprintln(log, "Building linux/"+processor)
		name, content, err := makeArchive(checkout, processor)
		if err != nil {
			return err
		}
		files[name], checksums = content, fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(content), name)
	}
	files[checksumsFile] = checksums
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o666); err != nil {
			return err
		}
	}
	fmt.Fprintf(log, "Wrote %s to %s, for:\n%s", checksumsFile, folder, checksums)
	return nil
}

// commitOf returns the version and the time of the commit that an executable was built from.
func commitOf(executable []byte) (version string, when time.Time, err error) {
	info, err := buildinfo.Read(bytes.NewReader(executable))
	if err != nil {
		return "", when, err
	}
	if !cross.IsExact(info.Main.Version) {
		return "", when, fmt.Errorf("the version is %s: a release needs a git clone, not a worktree, with all its changes committed", info.Main.Version)
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			when, err = time.Parse(time.RFC3339, setting.Value)
			return info.Main.Version, when, err
		}
	}
	return "", when, errors.New("go recorded no time of the commit")
}
