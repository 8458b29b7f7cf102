package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"a>>>=b>>c->d::e...":           "a@0 >>>=@1 b@5 >>@6 c@8 ->@9 d@11 ::@12 e@14 ...@15",
		`\u0069nt \u0078;`:             "int@0 x@9 ;@15",
		"1_0L 0x1p-2f .5 1.e3 07 0b1":  "10@0 0x1p-2@5 .5@13 1.e3@16 07@21 0b1@24",
		"// a\rb /* c */ d\x1a":        "b@5 d@15",
		"/** x\n * @deprecated */ a b": "!a@24 b@26",
		"/** see @deprecated */ a":     "a@23",
		"1_ #":                         "0@0 <error>@3",
	} {
		tokens := Tokens(diag.NewList(diag.NewSource("T.java", text)), nil)
		var got []string
		for _, token := range tokens[:len(tokens)-1] {
			word := token.Text
			if word == "" {
				word = token.Kind.String()
			}
			if token.Deprecated {
				word = "!" + word
			}
			got = append(got, fmt.Sprintf("%s@%d", word, token.Pos))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEveryKeywordIsFound(t *testing.T) {
	for k := Underscore; k <= While; k++ {
		if got := keyword(k.String()); got != k {
			t.Errorf("%s scans as %s", k, got)
		}
	}
}
