package quip

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// A class file has 16-bit limits (JVMS 4.11). So long text is cut into several constants, and a long program into
// several classes, each of which ends by calling the next.
const (
	constantBytes = 32 << 10 // modified UTF-8 is at most half as long again
	callsPerClass = 10_000   // each takes at most six bytes of code, and two entries of the pool
)

const (
	mainType  = "([Ljava/lang/String;)V"
	takesText = "(Ljava/lang/String;)V"
)

// Class is a class in the unnamed package, whose file is Name + ".class".
type Class struct {
	Name  string
	Bytes []byte
}

// ClassName makes a file's name, less its extension, a name that a class can have in any locale.
func ClassName(path string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if strings.Trim(name, "_") == "" {
		return "Quip"
	}
	return name
}

// Classes compiles the program. The first class has the given name and is the one to run. Each statement becomes a call
// in main, with its line in sourceFile, of a method that runtime.go writes.
func (p Program) Classes(name, sourceFile string) ([]Class, error) {
	c := compiler{name: name, sourceFile: classfile.FromGoString(filepath.Base(sourceFile))}
	c.startClass(name)
	addWrite(c.class)
	if p.needsString() {
		addString(c.class, name)
	}
	for _, s := range p {
		switch s.Op {
		case Append:
			c.callWithText(s.Line, "append", s.Text)
		case Remove:
			c.startCall(s.Line)
			c.main.LdcInt(s.Count)
			c.main.Invoke(classfile.Invokestatic, name, "remove", "(I)V")
		case Print:
			c.startCall(s.Line)
			c.main.Invoke(classfile.Invokestatic, name, "print", "()V")
		case PrintConstant:
			c.callWithText(s.Line, "write", s.Text+"\n")
		}
	}
	c.endClass()
	return c.done, c.err
}

type compiler struct {
	name, sourceFile string
	class            *classfile.Builder // of the last of done, which has no bytes yet
	main             *classfile.MethodBuilder
	calls            int
	done             []Class
	err              error
}

func (c *compiler) callWithText(line int, method, text string) {
	for text != "" {
		end := min(len(text), constantBytes)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		c.startCall(line)
		c.main.LdcString(classfile.FromGoString(text[:end]))
		c.main.Invoke(classfile.Invokestatic, c.name, method, takesText)
		text = text[end:]
	}
}

func (c *compiler) startCall(line int) {
	if c.calls == callsPerClass {
		next := fmt.Sprintf("%s$%d", c.name, len(c.done))
		c.main.Local(classfile.Aload, 0)
		c.main.Invoke(classfile.Invokestatic, next, "main", mainType)
		c.endClass()
		c.startClass(next)
	}
	c.calls++
	if line <= math.MaxUint16 {
		c.main.Line(line)
	}
}

func (c *compiler) startClass(name string) {
	c.class, c.calls = classfile.NewBuilder(name, classfile.ObjectName), 0
	c.class.Major = classfile.Java8
	c.class.AddAttribute(classfile.AttrSourceFile, classfile.U2(c.class.Utf8(c.sourceFile)))
	c.main = c.class.AddMethod(classfile.AccPublic|classfile.AccStatic, "main", mainType, 1, 1)
	c.done = append(c.done, Class{Name: name})
}

func (c *compiler) endClass() {
	c.main.Op(classfile.Return)
	if c.err == nil {
		c.done[len(c.done)-1].Bytes, c.err = c.class.Bytes()
	}
}
