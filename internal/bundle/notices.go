package bundle

import (
	_ "embed" // for go:embed
	"fmt"
	"io"
	"io/fs"
	"path"
)

// NoticesVariable has an executable print its licence notices, and run nothing.
const NoticesVariable = "BROMO_NOTICES"

const legalFolder = jdkFolder + "/legal"

// ownNotices are the licences of bromo and of all that is linked into it. go test ./internal/release -update writes them.
//
//go:embed notices.txt
var ownNotices []byte

func (b *builder) carryOwnNotices() error {
	b.tree.add(path.Join(legalFolder, "bromo/NOTICES"), treeFile{data: ownNotices})
	return nil
}

func printNotices(w io.Writer, files fs.FS) error {
	return fs.WalkDir(files, legalFolder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		if err == nil {
			_, err = fmt.Fprintf(w, "######## %s\n\n%s\n", path.Join(mountPoint, name), text)
		}
		return err
	})
}
