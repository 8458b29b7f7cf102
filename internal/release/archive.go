package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/bundle/cross"
	"github.com/bromo-vm/bromo/internal/completion"
)

// documents is where an archive has what is for reading. Below its top folder, an archive is laid out like /usr/local.
const documents = "share/doc/bromo"

func makeArchive(checkout, processor string) (name string, content []byte, err error) {
	files := map[string][]byte{}
	if files[cross.ArchivedCommand], err = cross.Build(checkout, processor); err != nil {
		return "", nil, err
	}
	version, when, err := commitOf(files[cross.ArchivedCommand])
	if err != nil {
		return "", nil, err
	}
	for _, shell := range completion.Shells() {
		files[shell.File] = []byte(shell.Script)
	}
	if files[path.Join(documents, "NOTICES")], err = notices(checkout, processor); err != nil {
		return "", nil, err
	}
	tracked, err := output(checkout, nil, "git", "ls-files", "-z", "README.md", "CHANGELOG.md", "LICENSE", "docs", "examples")
	if err != nil {
		return "", nil, err
	}
	for file := range strings.FieldsFuncSeq(tracked, func(r rune) bool { return r == 0 }) {
		if files[path.Join(documents, file)], err = os.ReadFile(filepath.Join(checkout, file)); err != nil {
			return "", nil, err
		}
	}
	name = cross.ArchiveName(version, processor)
	content, err = pack(strings.TrimSuffix(name, ".tar.gz"), files, when)
	return name, content, err
}

// pack lists no folders, so that unpacking leaves the modes of those that exist alone.
func pack(top string, files map[string][]byte, when time.Time) ([]byte, error) {
	var content bytes.Buffer
	compressed := gzip.NewWriter(&content)
	members := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: path.Join(top, name), Mode: 0o644, Size: int64(len(files[name])), ModTime: when}
		if name == cross.ArchivedCommand {
			header.Mode = 0o755
		}
		if err := members.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := members.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(members.Close(), compressed.Close())
	return content.Bytes(), err
}

// output runs a command, and returns what it prints.
func output(folder string, environment []string, words ...string) (string, error) {
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = folder, environment, os.Stderr
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", words[0], words[1], err)
	}
	return string(text), nil
}
