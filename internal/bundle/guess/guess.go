// Package guess writes the account that a run of a program might tell, from its class files alone.
//
// It follows calls breadth first from the main class. A virtual call reaches the methods of those classes that reached
// code makes instances of (Bacon and Sweeney's rapid type analysis). The JDK's code is not followed.
//
// Invariant: a wrong guess costs only room or time, since a run takes a saved class only if it defines the same bytes.
package guess

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/account"
	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// The budgets, in bytes, of class files and of the bytecode to compile. What is saved of a method is dozens of times as large.
const (
	classBudget    = 24 << 20
	bytecodeBudget = 300 << 10
)

// Finder returns the class that the application loader would give for a name, or one with no Bytes.
type Finder func(name string) account.Class

type selector struct{ name, descriptor string }

type method struct {
	class  *class
	member *cf.Member
}

type guesser struct {
	find    Finder
	told    account.Account
	classes map[string]*class // nil for one that is missing
	reached map[*cf.Member]bool
	queue   []method

	classBytes, bytecode int // spent
}

// Account starts from classes that are reached by reflection, the most important first.
func Account(roots []string, find Finder) *account.Account {
	g := &guesser{find: find, classes: map[string]*class{}, reached: map[*cf.Member]bool{}}
	for _, root := range roots {
		g.reflect(g.load(root))
	}
	for i := 0; i < len(g.queue) && g.bytecode < bytecodeBudget; i++ {
		g.follow(g.queue[i])
	}
	return &g.told
}

// reflect is for a class that may be launched or instantiated without an instruction that says so.
func (g *guesser) reflect(c *class) {
	if c == nil || !c.isOwn {
		return
	}
	g.reach(c.lookUp(selector{"main", "([Ljava/lang/String;)V"}))
	g.reach(c.lookUp(selector{"main", "()V"}))
	if constructor := c.file.Method("<init>", "()V"); constructor != nil {
		g.reach(method{c, constructor})
		g.instantiate(c)
		for _, super := range c.lineage {
			if !super.isOwn { // the JDK may be what makes the instance, as it does a JDBC driver
				g.callBack(c, super)
			}
		}
	}
}

func (g *guesser) reach(m method) {
	if m.member != nil && m.class.isOwn && !g.reached[m.member] {
		g.reached[m.member], g.queue = true, append(g.queue, m)
	}
}

// follow tells of a method, and reaches what it leads to.
func (g *guesser) follow(m method) {
	file := m.class.file
	code := file.Code(m.member)
	if code == nil || !isWhole(code.Bytecode) {
		return
	}
	g.use(m.class)
	told := account.Method{Class: m.class.index, Name: m.member.Name, Descriptor: m.member.Descriptor, Length: uint32(len(code.Bytecode)), Heat: account.Ran}
	if m.member.Name != cf.ClassInitializerName { // which runs once
		told.Heat, g.bytecode = account.Warm, g.bytecode+len(code.Bytecode)
	}
	g.told.Methods = append(g.told.Methods, told)
	for in := range cf.Instructions(code.Bytecode) {
		switch in.Op {
		case cf.Invokestatic, cf.Invokespecial, cf.Invokevirtual, cf.Invokeinterface:
			g.call(file.Pool.Ref(in.Index), in.Op == cf.Invokevirtual || in.Op == cf.Invokeinterface)
		case cf.Getstatic, cf.Putstatic:
			g.use(g.load(file.Pool.Ref(in.Index).Class))
		case cf.New:
			g.instantiate(g.load(file.Pool.ClassName(in.Index)))
		case cf.Anewarray:
			g.load("[" + cf.DescriptorOf(file.Pool.ClassName(in.Index)))
		case cf.Ldc:
			g.constant(file, in.Index)
		case cf.Invokedynamic:
			g.site(m, in)
		}
	}
}

// isWhole reports whether bytecode, which has not been verified, can be decoded.
func isWhole(code []byte) bool {
	for bci, length := 0, 0; bci < len(code); bci += length {
		if length = cf.InstructionLength(code, bci); length == 0 {
			return false
		}
	}
	return true
}

func (g *guesser) site(m method, in cf.Instruction) {
	c, site := m.class, account.Site{Name: m.member.Name, Descriptor: m.member.Descriptor, BCI: uint32(in.BCI)}
	g.told.Classes = append(g.told.Classes, account.Class{Origin: account.AdapterOf, Loader: account.ApplicationLoader, Of: c.index, Site: site})
	if index, _, _ := c.file.Pool.Dynamic(in.Index); int(index) < len(c.bootstraps) {
		for _, argument := range c.bootstraps[index].Arguments {
			g.constant(c.file, argument)
		}
	}
}

func (g *guesser) constant(file *cf.File, index uint16) {
	switch pool := &file.Pool; pool.Tag(index) {
	case cf.TagClass:
		g.reflect(g.load(pool.ClassName(index)))
	case cf.TagString:
		if text := pool.StringValue(index); strings.Contains(text, ".") && !strings.HasPrefix(text, "[") {
			g.reflect(g.load(strings.ReplaceAll(text, ".", "/")))
		}
	case cf.TagMethodHandle:
		kind, target := pool.MethodHandle(index)
		if kind == cf.RefNewInvokeSpecial {
			g.instantiate(g.load(pool.Ref(target).Class))
		}
		g.call(pool.Ref(target), kind == cf.RefInvokeVirtual || kind == cf.RefInvokeInterface)
	}
}

func (g *guesser) call(ref cf.Ref, isVirtual bool) {
	c, called := g.load(ref.Class), selector{ref.Name, ref.Descriptor}
	if c == nil || c.file == nil {
		return
	}
	g.reach(c.lookUp(called))
	if isVirtual && !slices.Contains(c.called, called) {
		c.called = append(c.called, called)
		for _, instance := range c.instances {
			g.reach(instance.lookUp(called))
		}
	}
}

func (g *guesser) instantiate(c *class) {
	if c == nil || !c.isOwn || slices.Contains(c.instances, c) {
		return
	}
	for _, super := range c.lineage {
		super.instances = append(super.instances, c)
		for _, called := range super.called {
			g.reach(c.lookUp(called))
		}
		if super.callsBack() {
			g.callBack(c, super)
		}
	}
}

// callBack reaches what the JDK would in calling an instance of c through one of its own types.
func (g *guesser) callBack(c, super *class) {
	for _, m := range super.file.Methods {
		if !strings.HasPrefix(m.Name, "<") {
			g.reach(c.lookUp(selector{m.Name, m.Descriptor}))
		}
	}
}
