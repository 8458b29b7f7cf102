package compare

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"hash"
	"iter"
	"os"
	"strings"
	"time"
)

// Outputs are compared whole, by digest. Only their first keptBytes are there to show a difference from.
const keptBytes, longestLine = 64 << 20, 64 << 10

// output takes in one stream of a process.
type output struct {
	path   string
	file   *os.File
	size   int
	digest hash.Hash
	start  time.Time
	lines  curve
}

func newOutput(path string) (*output, error) {
	file, err := os.Create(path)
	return &output{path: path, file: file, digest: sha256.New()}, err
}

func (o *output) Write(data []byte) (int, error) {
	if n := bytes.Count(data, []byte("\n")); n > 0 {
		o.lines.add(milliseconds(time.Since(o.start)), n)
	}
	o.digest.Write(data)
	if o.size += len(data); o.size > keptBytes {
		return len(data), nil
	}
	return o.file.Write(data)
}

func (o *output) equal(other *output) bool {
	return bytes.Equal(o.digest.Sum(nil), other.digest.Sum(nil))
}

func (o *output) firstLine() string {
	for line := range linesOf(o.path) {
		return line
	}
	return ""
}

// complaint picks the line that best says why a process failed.
func (o *output) complaint() (found string) {
	for line := range linesOf(o.path) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "Error") || strings.HasPrefix(line, "Exception") {
			return line
		}
		found = cmp.Or(found, line)
	}
	return found
}

// linesOf yields the lines of a file that can be read. One that is too long comes in parts.
func linesOf(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()
		for reader := bufio.NewReaderSize(file, longestLine); ; {
			line, _ := reader.ReadSlice('\n')
			if len(line) == 0 || !yield(strings.TrimSuffix(string(line), "\n")) {
				return
			}
		}
	}
}
