package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// A class file ties a method to its source only by names and line numbers, so that is what this file goes by. It then
// works whichever compiler made the class, and on a source that does not compile.

// place is what it takes to find a method in its source file.
type place struct {
	class, file, name, descriptor string // as the class file has them
	lines                         []int  // in order, each once
	bytecode                      string
	// A lambda is one of peers that have the same lines, and rank of those come before it.
	rank, peers int
}

func placeOf(file *classfile.File, member *classfile.Member) place {
	at := place{
		class: file.Name(), file: file.SourceFile(), name: member.Name, descriptor: member.Descriptor,
		lines: linesOf(file, member), bytecode: string(file.Code(member).Bytecode),
	}
	own, isLambda := lambdaNumber(member.Name)
	for i := range file.Methods {
		other := &file.Methods[i]
		if number, ok := lambdaNumber(other.Name); isLambda && ok && slices.Equal(linesOf(file, other), at.lines) {
			if at.peers++; number < own {
				at.rank++
			}
		}
	}
	return at
}

func linesOf(file *classfile.File, member *classfile.Member) (lines []int) {
	if code := file.Code(member); code != nil {
		for _, line := range file.LineNumbers(code) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// lambdaNumber takes a name such as lambda$main$2.
func lambdaNumber(name string) (number int, ok bool) {
	number, err := strconv.Atoi(name[strings.LastIndexByte(name, '$')+1:])
	return number, err == nil && strings.HasPrefix(name, "lambda$")
}

// origins returns the parts of the file that a method was made from, in order. A constructor has the initialisers of
// fields among them. A method that the compiler made up, such as a record's toString, has none.
func (f *sourceFile) origins(at place) []syntax.Node {
	class := f.classAt(at)
	if class == nil {
		return nil
	}
	if at.peers > 0 {
		return f.lambdasAt(class, at)
	}
	name := classfile.ToGoString(at.name)
	isStatic := name == classfile.ClassInitializerName
	initialises := isStatic || name == classfile.ConstructorName
	var parts []syntax.Node
	for _, constant := range class.Constants {
		if isStatic {
			parts = append(parts, constant)
		}
	}
	for _, member := range class.Members {
		belongs := false
		switch member := member.(type) {
		case *syntax.MethodDecl:
			belongs = member.Name == name
		case *syntax.VarDecl:
			belongs = initialises && member.Init != nil
		case *syntax.Initializer:
			belongs = initialises && member.Static == isStatic
		}
		if belongs && f.countWithin(member, at.lines) > 0 {
			parts = append(parts, member)
		}
	}
	return parts
}

// countWithin returns how many of some lines, which are in order, a node reaches over.
func (f *sourceFile) countWithin(n syntax.Node, lines []int) int {
	from, _ := slices.BinarySearch(lines, f.line(n.Head().Start))
	to, _ := slices.BinarySearch(lines, f.line(n.Head().End-1)+1)
	return to - from
}

// classAt returns the innermost declaration that has a method's lines, and the name of its class.
func (f *sourceFile) classAt(at place) (found *syntax.ClassDecl) {
	binaryName := classfile.ToGoString(at.class)
	syntax.Inspect(f.tree, func(n syntax.Node) bool {
		class, isClass := n.(*syntax.ClassDecl)
		if spansFile := n == f.tree || isClass && class.Implicit; !spansFile && f.countWithin(n, at.lines) == 0 {
			return false
		}
		if isClass && isNameOf(binaryName, class.Name) && (found == nil || f.countWithin(n, at.lines) == len(at.lines)) {
			found = class
		}
		return true
	})
	return found
}

// isNameOf reports whether a class with a simple name, which is empty if it is anonymous, can have a binary name (JLS 13.1).
func isNameOf(binary, simple string) bool {
	before, ok := strings.CutSuffix(binary, simple)
	if simple == "" || strings.Contains(before, "$") && !strings.HasSuffix(before, "/") {
		return ok && strings.HasSuffix(strings.TrimRight(before, "0123456789"), "$")
	}
	return ok && (before == "" || strings.HasSuffix(before, "/"))
}

// lambdasAt returns one lambda, or all that it could be.
func (f *sourceFile) lambdasAt(class *syntax.ClassDecl, at place) []syntax.Node {
	var around []syntax.Node // outermost first, as they are numbered
	syntax.Inspect(class, func(n syntax.Node) bool {
		if _, isClass := n.(*syntax.ClassDecl); n != class && (isClass || f.countWithin(n, at.lines) < len(at.lines)) {
			return false
		}
		if _, ok := n.(*syntax.Lambda); ok {
			around = append(around, n)
		}
		return true
	})
	// One that only has such lines inside it has lines of its own too, and comes first.
	if extra := len(around) - at.peers; extra >= 0 {
		return around[extra+at.rank:][:1]
	}
	return around // some peers are method references
}

// aroundErrors returns the whole file if it is short, and otherwise the largest short parts that have its errors.
func (f *sourceFile) aroundErrors() (parts []syntax.Node) {
	const short = 32 << 10
	if len(f.tree.Source.Text) <= short {
		return []syntax.Node{f.tree}
	}
	found := f.errors()
	found = found[:min(len(found), maxMistakes)]
	room := 2 * short
	syntax.Inspect(f.tree, func(n syntax.Node) bool {
		head := n.Head()
		i, _ := slices.BinarySearchFunc(found, head.Start, func(d diag.Diagnostic, pos syntax.Pos) int { return cmp.Compare(d.Pos, pos) })
		size := int(head.End - head.Start)
		switch {
		case n == f.tree:
			return true
		case room < 0 || i == len(found) || found[i].Pos > head.End:
			return false
		case size <= short:
			parts, room = append(parts, n), room-size
		}
		return size > short
	})
	return parts
}
