package textfile

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEachLine(t *testing.T) {
	for input, want := range map[string]string{
		"":                            "",
		"a":                           "1a ",
		"a\n\nb\n":                    "1a 2 3b ",
		"\uFEFFa\r\n\r\nb\r\n":        "1a 2 3b ",
		"a\r\rb":                      "1a 2 3b ",
		"\xFF\xFE\xE9\x00\n\x00b\x00": "1é 2b ",
		"a\n\xE9\n":                   "1a line 2: this is not UTF-8 text; save the file as UTF-8",
		"a\x00b\x00":                  "line 1: this is not UTF-8 text; save the file as UTF-8",
	} {
		got := ""
		if err := EachLine(strings.NewReader(input), func(number int, text string) error {
			got += fmt.Sprint(number, text, " ")
			return nil
		}); err != nil {
			got += err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", input, got, want)
		}
	}
}

func TestRefusesWithoutReadingOn(t *testing.T) {
	for start, want := range map[string]string{"abc\nabcd": "line 2: a line can have at most 3 bytes", "\x00": "line 1: this is not UTF-8"} {
		r := io.MultiReader(strings.NewReader(start+"rest"), iotest.ErrReader(io.ErrNoProgress))
		if err := EachLineUpTo(r, 3, func(int, string) error { return nil }); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v", start, err)
		}
	}
}
