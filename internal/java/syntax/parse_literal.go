package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/scan"
)

// literal converts the current token. The sign is "-" for a negated decimal, which has one more value (JLS 3.10.1).
func (p *parser) literal(start Pos, sign string) Expr {
	var l Literal
	switch tok := p.tok; tok.Kind {
	case scan.IntLit:
		l.Kind, l.Int = IntLit, int64(int32(p.integer(sign, 32)))
	case scan.LongLit:
		l.Kind, l.Int = LongLit, p.integer(sign, 64)
	case scan.FloatLit:
		l.Kind, l.Float = FloatLit, p.floating(32)
	case scan.DoubleLit:
		l.Kind, l.Float = DoubleLit, p.floating(64)
	case scan.CharLit:
		l.Kind, l.Int = CharLit, int64(classfile.ToUTF16(tok.Text)[0])
	case scan.StringLit:
		l.Kind, l.Text = StringLit, tok.Text
	case scan.True:
		l.Kind, l.Int = BoolLit, 1
	case scan.False:
		l.Kind = BoolLit
	default:
		l.Kind = NullLit
	}
	p.next()
	l.Header = p.header(start, start)
	return p.literals.add(l)
}

func (p *parser) integer(sign string, bits int) int64 {
	var value int64
	var err error
	if text := p.tok.Text; text[0] != '0' {
		value, err = strconv.ParseInt(sign+text, 10, bits)
	} else {
		var pattern uint64
		pattern, err = strconv.ParseUint(text, 0, bits)
		value = int64(pattern)
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		p.errorf(p.tok.Pos, "integer number too large")
	case err != nil && p.tok.Text[1]|0x20 == 'b':
		p.errorf(p.tok.Pos, "illegal digit in a binary literal")
	case err != nil:
		p.errorf(p.tok.Pos, "illegal digit in an octal literal")
	}
	return value
}

func (p *parser) floating(bits int) float64 {
	text := p.tok.Text
	value, _ := strconv.ParseFloat(text, bits) // out of range, it is an infinity
	if math.IsInf(value, 0) {
		p.errorf(p.tok.Pos, "floating-point number too large")
	} else if rest := strings.TrimLeft(text, "0.xX"); value == 0 && rest != "" {
		if hex := strings.ContainsAny(text, "xX"); hex && rest[0]|0x20 != 'p' || !hex && rest[0]|0x20 != 'e' {
			p.errorf(p.tok.Pos, "floating-point number too small")
		}
	}
	return value
}
