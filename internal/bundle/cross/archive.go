package cross

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// ArchivedCommand is where a release archive has bromo, below its top folder.
const ArchivedCommand = "bin/bromo"

// mostRead is many times the size of a release.
const mostRead = 256 << 20

// ArchiveName returns the file name of a release archive.
func ArchiveName(version, processor string) string {
	return fmt.Sprintf("bromo-%s-linux-%s.tar.gz", version, processor)
}

// readExecutable returns the bromo in a release archive, and any other file as it is.
func readExecutable(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	plain, err := gzip.NewReader(file)
	if err != nil {
		return io.ReadAll(io.NewSectionReader(file, 0, mostRead))
	}
	executable, err := findCommand(io.LimitReader(plain, mostRead))
	if err != nil {
		return nil, fmt.Errorf("%s is not a sound release archive: %w", path, err)
	}
	return executable, nil
}

func findCommand(plain io.Reader) ([]byte, error) {
	for members := tar.NewReader(plain); ; {
		switch header, err := members.Next(); {
		case err == io.EOF:
			return nil, errors.New("it has no " + ArchivedCommand)
		case err != nil:
			return nil, err
		case strings.HasSuffix(header.Name, "/"+ArchivedCommand):
			executable, err := io.ReadAll(members)
			if err == nil {
				_, err = io.Copy(io.Discard, plain) // gzip has its checksum at the end
			}
			return executable, err
		}
	}
}
