package diag

import (
	"io"
	"os"

	"golang.org/x/term"
)

// WantsColour reports whether w is a terminal, and its user has not asked for plain text.
func WantsColour(w io.Writer, getenv func(string) string) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && getenv("NO_COLOR") == ""
}
