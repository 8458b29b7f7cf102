package repl

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// keptLines is how much history outlives a session.
const keptLines = 1000

// history has the lines that were typed at a terminal. Only its owner can read its file, to which sessions append
// as they go. A file that cannot be written costs only the history.
type history struct {
	path  string // "" if there is no place for it
	lines []string
}

func openHistory(getenv func(string) string) *history {
	home := getenv("HOME")
	folder := cmp.Or(getenv("XDG_STATE_HOME"), when(home != "", filepath.Join(home, ".local", "state")))
	if folder == "" {
		return &history{}
	}
	h := &history{path: filepath.Join(folder, "bromo", "repl-history")}
	data, _ := os.ReadFile(h.path)
	if h.lines = strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' }); len(h.lines) > 2*keptLines {
		h.lines = h.lines[len(h.lines)-keptLines:]
		if shorter := h.path + ".new"; os.WriteFile(shorter, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600) == nil {
			_ = os.Rename(shorter, h.path)
		}
	}
	return h
}

func (h *history) record(line string) {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	h.lines = append(h.lines, line)
	if h.path == "" || os.MkdirAll(filepath.Dir(h.path), 0o700) != nil {
		return
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

// Add ignores the editor, which also offers cancelled lines and a program's input.
func (*history) Add(string) {}

// Len implements term.History.
func (h *history) Len() int { return len(h.lines) }

// At implements term.History, which counts from the latest line.
func (h *history) At(i int) string { return h.lines[len(h.lines)-1-i] }
