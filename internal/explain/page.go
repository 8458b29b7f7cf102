package explain

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// signature starts every page.
const signature = "<!doctype html>\n<!-- Written by bromo explain. -->\n"

// Page returns the report as one HTML file, which needs no other.
func (r *Report) Page() ([]byte, error) {
	data, err := json.Marshal(r) // which escapes "<", so that no text can end its element
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	page.WriteString(signature)
	_, err = strings.NewReplacer("/*style*/", pageStyle, "/*script*/", pageScript, "/*report*/", string(data)).WriteString(&page, pageHTML)
	return page.Bytes(), err
}

// CheckDestination makes sure, before a run, that a page can be written to path and will replace nothing but another.
func CheckDestination(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(file.Close(), os.Remove(path))
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder: give -o the name of a file", path)
	case info.Size() == 0: // as pipes and devices are
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	start, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
	if err == nil && string(start) != signature {
		err = fmt.Errorf("%s exists, and is not a page that bromo explain wrote: choose another name with -o", path)
	}
	return errors.Join(err, file.Close())
}
