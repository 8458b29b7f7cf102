package repl

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// terminal edits lines. It is in raw mode only while it does, so programs and Ctrl-C find it as usual.
type terminal struct {
	in, out  *os.File
	keys     *bufio.Reader
	editor   *term.Terminal
	history  *history
	complete func(before string) (start int, candidates []string)

	prompt    string
	width     int
	cancelled bool // the line being read has been ended by Ctrl-C
	forJava   bool // it is for System.in
}

func newTerminal(in, out *os.File, h *history, complete func(string) (int, []string)) *terminal {
	t := &terminal{in: in, out: out, keys: bufio.NewReader(in), history: h, complete: complete, width: 80}
	t.editor = term.NewTerminal(t, "")
	t.editor.AutoCompleteCallback, t.editor.History = t.key, h
	return t
}

// Read gives the editor one key at a time, in a spelling that it knows. It would take Ctrl-C for the end of input.
func (t *terminal) Read(p []byte) (int, error) {
	const controlC, home, end = 3, "\x01", "\x05"
	b, err := t.keys.ReadByte()
	if err != nil {
		return 0, err
	}
	ahead, _ := t.keys.Peek(t.keys.Buffered())
	for _, alias := range [...][2]string{
		{"\r\n", "\r"}, {"\x1b[1~", home}, {"\x1bOH", home}, {"\x1b[4~", end}, {"\x1bOF", end},
		{"\x1bb", "\x1b[1;3D"}, {"\x1b[1;5D", "\x1b[1;3D"}, {"\x1bf", "\x1b[1;3C"}, {"\x1b[1;5C", "\x1b[1;3C"},
		{"\x1bOA", "\x1b[A"}, {"\x1bOB", "\x1b[B"}, {"\x1bOC", "\x1b[C"}, {"\x1bOD", "\x1b[D"},
	} {
		if rest := alias[0][1:]; b == alias[0][0] && len(ahead) >= len(rest) && string(ahead[:len(rest)]) == rest {
			_, err := t.keys.Discard(len(rest))
			return copy(p, alias[1]), err
		}
	}
	if b == controlC {
		t.cancelled = true
		return copy(p, "\r"), nil
	}
	p[0] = b
	return 1, nil
}

func (t *terminal) Write(p []byte) (int, error) { return t.out.Write(p) }

func (t *terminal) readLine(prompt string) (string, error) {
	t.forJava = false
	line, err := t.edit(prompt)
	if err == nil {
		t.history.record(line)
	} else if errors.Is(err, io.EOF) {
		fmt.Fprintln(t.out)
	}
	return line, err
}

func (t *terminal) programInput() (string, error) {
	t.forJava = true
	line, err := t.edit("")
	return when(err == nil, line+"\n"), err
}

func (t *terminal) edit(prompt string) (line string, err error) {
	fd := int(t.in.Fd())
	read := t.editor.ReadLine
	if t.forJava && !echoes(fd) { // as for Console.readPassword
		read = func() (string, error) { return t.editor.ReadPassword("") }
	}
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() {
		t.editor.SetBracketedPasteMode(false)
		if failure := term.Restore(fd, before); err == nil {
			err = failure
		}
	}()
	keepOutputProcessing(fd)
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		t.width = width
		_ = t.editor.SetSize(width, height) // with no line to draw again, it writes nothing
	}
	prompt, spaced := strings.CutPrefix(prompt, "\n")
	fmt.Fprint(t.out, when(spaced, "\r\n"))
	t.prompt = prompt
	t.editor.SetPrompt(prompt)
	t.editor.SetBracketedPasteMode(true) // so that a pasted tab completes nothing
	t.cancelled = false
	if line, err = read(); t.cancelled {
		return "", errCancelled
	} else if errors.Is(err, term.ErrPasteIndicator) {
		return line, nil
	}
	return line, err
}

// key sees each key that is not for editing, and may change the line.
func (t *terminal) key(line string, pos int, key rune) (string, int, bool) {
	const editorLimit = 4096 // past which it would drop what is typed
	before, after := line[:pos], line[pos:]
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case key != '\t':
		return before + string(key) + after, pos + len(string(key)), len(line) >= editorLimit && unicode.IsPrint(key)
	case t.forJava:
		before += "\t"
	case before == "" || unicode.IsSpace(last) && !isCommand(before):
		before += "    "
	default:
		before = t.completed(before)
	}
	return before + after, len(before), true
}

// completed extends text as far as all candidates agree, or else lists them.
func (t *terminal) completed(text string) string {
	start, candidates := t.complete(text)
	if len(candidates) == 0 {
		return text
	}
	common := candidates[0]
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate, common) || !utf8.ValidString(common) {
			common = common[:len(common)-1]
		}
	}
	if len(candidates) > 1 && common == text[start:] {
		fmt.Fprint(t.editor, t.prompt+text+"\n"+columns(candidates, t.width)) // which draws the line again below
	}
	return text[:start] + common
}

func columns(words []string, width int) string {
	const most = 200
	omitted := len(words) - most
	words = words[:min(len(words), most)]
	widest := 0
	for _, word := range words {
		widest = max(widest, utf8.RuneCountInString(word)+2)
	}
	var b strings.Builder
	for i, word := range words {
		if (i+1)%max(width/widest, 1) == 0 || i == len(words)-1 {
			b.WriteString(word + "\n")
		} else {
			fmt.Fprintf(&b, "%-*s", widest, word)
		}
	}
	return b.String() + when(omitted > 0, fmt.Sprintf("... and %d more\n", omitted))
}
