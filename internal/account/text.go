package account

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// An account is written as a line for each class and method, of words that each end in a space or a line feed. A list
// starts with its length, a name is quoted if it must be, and a class file follows its length as it is.

const (
	heading = "bromo-account"
	// maxDepth is beyond the deepest inlining.
	maxDepth = 100
)

// ErrMalformed is the failure to decode an account.
var ErrMalformed = errors.New("the account of a run is damaged")

// Append adds the account to text.
func (a *Account) Append(text []byte) []byte {
	c := codec{text: text}
	c.account(a)
	return c.text
}

// Decode reads what Append wrote. The class files of the result are parts of text.
func Decode(text []byte) (*Account, error) {
	c, a := codec{text: text, reading: true}, new(Account)
	if c.account(a); c.failed || len(c.text) != 0 || c.classes > len(a.Classes) || c.methods > len(a.Methods) {
		return nil, ErrMalformed
	}
	return a, nil
}

// codec reads or writes, so that the format is spelled out once.
type codec struct {
	text            []byte // what is left to read, or has been written
	reading, failed bool
	// classes and methods are how many there must be for the indices so far.
	classes, methods int
}

func (c *codec) account(a *Account) {
	title := heading
	c.name(&title)
	c.require(title == heading)
	index := ClassIndex(0)
	list(c, &a.Classes, func(class *Class) {
		c.class(class, index)
		index++
	})
	list(c, &a.Methods, c.method)
	c.newLine()
}

func (c *codec) class(class *Class, index ClassIndex) {
	c.newLine()
	number(c, &class.Origin)
	number(c, &class.Loader)
	switch class.Origin {
	case FromJDK:
		c.name(&class.Name, &class.Module)
		list(c, &class.Strings, func(index *uint32) { number(c, index) })
	case FromBytes:
		c.name(&class.Name)
		c.bytes(&class.Bytes)
	case Primitive:
		c.name(&class.Name)
	case AdapterOf:
		c.name(&class.Site.Name, &class.Site.Descriptor)
		number(c, &class.Site.BCI)
		fallthrough
	case ArrayOf:
		number(c, &class.Of)
		c.require(class.Of < index)
	case numOrigins:
	}
	c.require(class.Origin < numOrigins)
	c.flag(&class.Reentered)
	list(c, &class.Initiators, func(l *Loader) { number(c, l) })
	list(c, &class.Tested, c.classIndex)
	list(c, &class.Dispatched, c.methodIndex)
}

func (c *codec) method(m *Method) {
	c.newLine()
	c.classIndex(&m.Class)
	c.name(&m.Name, &m.Descriptor)
	number(c, &m.Heat)
	c.require(m.Heat < numHeats)
	number(c, &m.Length, &m.Ticks)
	list(c, &m.Traps, func(t *Trap) { number(c, &t.BCI, &t.Reason) })
	c.profile(&m.Profile, 0)
}

func (c *codec) profile(p *Profile, depth int) {
	c.require(depth < maxDepth)
	list(c, &p.Counts, func(counts *Counts) {
		number(c, &counts.BCI, &counts.Kind)
		list(c, &counts.Values, func(n *uint32) { number(c, n) })
	})
	list(c, &p.Classes, func(seen *Classes) {
		number(c, &seen.BCI, &seen.Others, &seen.Nulls)
		list(c, &seen.Rows, func(row *Row) {
			c.classIndex(&row.Class)
			number(c, &row.Count)
		})
	})
	list(c, &p.Callees, func(callee *Callee) {
		number(c, &callee.BCI)
		c.methodIndex(&callee.Method)
		c.profile(&callee.Profile, depth+1)
	})
}

func (c *codec) classIndex(i *ClassIndex) {
	number(c, i)
	c.classes = max(c.classes, int(*i)+1)
}

func (c *codec) methodIndex(i *MethodIndex) {
	number(c, i)
	c.methods = max(c.methods, int(*i)+1)
}

func (c *codec) require(holds bool) { c.failed = c.failed || c.reading && !holds }

func (c *codec) newLine() {
	if !c.reading {
		c.text[len(c.text)-1] = '\n'
	}
}

// take reads n bytes and the separator after them.
func (c *codec) take(n int) (taken []byte) {
	if c.require(0 <= n && n < len(c.text)); !c.failed {
		taken, c.text = c.text[:n], c.text[n+1:]
	}
	return taken
}

func (c *codec) word() string { return string(c.take(bytes.IndexAny(c.text, " \n"))) }

func number[T ~uint32](c *codec, numbers ...*T) {
	for _, n := range numbers {
		if !c.reading {
			c.text = append(strconv.AppendUint(c.text, uint64(*n), 10), ' ')
			continue
		}
		value, err := strconv.ParseUint(c.word(), 10, 32)
		c.require(err == nil)
		*n = T(value)
	}
}

func (c *codec) flag(set *bool) {
	var n uint32
	if *set {
		n = 1
	}
	number(c, &n)
	*set = n != 0
}

func (c *codec) name(names ...*string) {
	for _, name := range names {
		switch {
		case c.reading:
			if *name = c.word(); strings.HasPrefix(*name, `"`) {
				var err error
				*name, err = strconv.Unquote(*name)
				c.require(err == nil)
			}
		case *name == "" || strings.ContainsAny(*name, " \n\""):
			c.text = append(append(c.text, strings.ReplaceAll(strconv.Quote(*name), " ", `\x20`)...), ' ')
		default:
			c.text = append(append(c.text, *name...), ' ')
		}
	}
}

func (c *codec) bytes(data *[]byte) {
	length := uint32(len(*data))
	if number(c, &length); c.reading {
		*data = c.take(int(length))
	} else {
		c.text = append(append(c.text, *data...), ' ')
	}
}

func list[T any](c *codec, items *[]T, item func(*T)) {
	length := uint32(len(*items))
	number(c, &length)
	for i := 0; i < int(length) && !c.failed; i++ {
		if c.reading { // the list grows only as far as there is text for it
			*items = append(*items, *new(T))
		}
		item(&(*items)[i])
	}
}
