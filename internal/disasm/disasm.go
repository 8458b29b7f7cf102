// Package disasm shows class files in the layout of javap. It needs no VM.
//
// Any bytes are accepted. Whatever can be read of a damaged file is shown, with "???" where a part makes no sense,
// and the first such part is the error.
package disasm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// Visibility is the least access that a member needs in order to be shown.
type Visibility uint8

// The levels of access, from the one that shows most.
const (
	Private Visibility = iota
	Package
	Protected
	Public
)

// Options say how much is shown.
type Options struct {
	Visibility  Visibility
	Code        bool // instructions and exception tables
	Tables      bool // with Code, line numbers and local variables
	Descriptors bool
	Constants   bool // the values of constant fields
	FileInfo    bool // the place, date, size and checksum
	Verbose     bool // the constant pool, flags and every attribute
}

// Class is a class file and where it was found.
type Class struct {
	Bytes    []byte
	Place    string // a path or a URL
	Modified time.Time
}

// printer shows one class.
type printer struct {
	page
	Options
	file   *classfile.File
	pool   *classfile.Pool
	damage error
}

// Format returns the text for a class. With an error there may still be some.
func Format(class Class, options Options) ([]byte, error) {
	return render(class.Bytes, options, func(p *printer) {
		p.origin(class)
		p.class()
	})
}

// FormatMethods returns the text for the methods of a class that show accepts.
func FormatMethods(data []byte, options Options, show func(*classfile.Member) bool) ([]byte, error) {
	return render(data, options, func(p *printer) { p.methods(show) })
}

func render(data []byte, options Options, show func(*printer)) ([]byte, error) {
	file, err := classfile.ParseVerbatim(data)
	if defect, ok := errors.AsType[*classfile.Error](err); ok {
		if len(data) < 4 || classfile.NewCursor(data).U4() != classfile.Magic {
			return nil, errors.New("not a class file: it does not start with 0xCAFEBABE")
		}
		return nil, errors.New(defect.Message)
	}
	options.Descriptors = options.Descriptors || options.Verbose
	p := &printer{page: page{text: make([]byte, 0, 6*len(data))}, Options: options, file: file, pool: &file.Pool}
	show(p)
	return p.text, p.damage
}

// damaged notes a defect, and returns what is shown in its place.
func (p *printer) damaged(format string, args ...any) string {
	if p.damage == nil {
		p.damage = fmt.Errorf(format, args...)
	}
	return "???"
}

func (p *printer) origin(class Class) {
	if p.FileInfo || p.Verbose {
		p.line("Classfile ", class.Place)
		defer p.indent()()
		p.linef("Last modified %s; size %d bytes", class.Modified.Format("Jan 2, 2006"), len(class.Bytes))
		p.linef("SHA-256 checksum %x", sha256.Sum256(class.Bytes))
	}
	if body, ok := p.file.Attribute(p.file.Attributes, classfile.AttrSourceFile); ok {
		p.line(`Compiled from "`, p.utf8(classfile.NewCursor(body).U2()), `"`)
	}
}
