// Command train writes the account from which the cache compiles the class library. It runs Training.java on the bromo
// of this checkout, and keeps what holds for any program.
package main

import (
	_ "embed" // for the program
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
)

//go:embed Training.java
var program []byte

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "Usage: train OUTPUT")
		os.Exit(2)
	}
	if err := train(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func train(output string) (err error) {
	folder, err := os.MkdirTemp("", "bromo-train")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	at := func(name string) string { return filepath.Join(folder, name) }
	if err := os.WriteFile(at("Training.java"), program, 0o600); err != nil {
		return err
	}
	for _, step := range [][]string{
		{"go", "build", "-o", at("bromo"), "github.com/bromo-vm/bromo/cmd/bromo"},
		{at("bromo"), "compile", "-d", at("classes"), at("Training.java")},
		{at("bromo"), "-m", "jdk.jartool/sun.tools.jar.Main", "-c", "-f", at("training.jar"), "-e", "Training", "-C", at("classes"), "."},
		{at("bromo"), "-Xbatch", "-jar", at("training.jar"), at("work")},
	} {
		command := exec.Command(step[0], step[1:]...)
		command.Env = append(os.Environ(), "BROMO_CACHE="+at("cache"), "BROMO_LEARN=off", "BROMO_ACCOUNT="+at("account"), "LC_ALL=C.UTF-8")
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("%q: %w", step, err)
		}
	}
	text, err := os.ReadFile(at("account"))
	if err != nil {
		return err
	}
	run, err := account.Decode(text)
	if err != nil {
		return err
	}
	return os.WriteFile(output, generalise(run).Append(nil), 0o644)
}

// selection renumbers the classes and methods that are kept.
type selection struct {
	classes map[account.ClassIndex]account.ClassIndex
	methods map[account.MethodIndex]account.MethodIndex
}

// generalise keeps the boot loader's classes and their methods.
func generalise(run *account.Account) *account.Account {
	s := selection{map[account.ClassIndex]account.ClassIndex{}, map[account.MethodIndex]account.MethodIndex{}}
	library := new(account.Account)
	for i, class := range run.Classes {
		if class.Loader == account.BootLoader {
			s.classes[account.ClassIndex(i)] = account.ClassIndex(len(library.Classes))
			class.Of = s.classes[class.Of]
			class.Initiators = slices.DeleteFunc(class.Initiators, func(l account.Loader) bool { return l >= account.FirstCustomLoader })
			library.Classes = append(library.Classes, class)
		}
	}
	for i, method := range run.Methods {
		if class, kept := s.classes[method.Class]; kept {
			s.methods[account.MethodIndex(i)], method.Class = account.MethodIndex(len(library.Methods)), class
			library.Methods = append(library.Methods, method)
		}
	}
	for i := range library.Classes {
		class := &library.Classes[i]
		class.Tested, class.Dispatched = renumber(class.Tested, s.classes), renumber(class.Dispatched, s.methods)
	}
	for i := range library.Methods {
		// Which classes a method meets is for each program to find out.
		if m := &library.Methods[i]; m.Heat != account.Hot || !s.isGeneral(&m.Profile) {
			m.Heat, m.Ticks, m.Profile, m.Traps = min(m.Heat, account.Warm), 0, account.Profile{}, nil
		}
	}
	return library
}

// isGeneral reports whether a profile says nothing of classes, and renumbers its callees.
func (s selection) isGeneral(p *account.Profile) bool {
	for i := range p.Callees {
		callee := &p.Callees[i]
		method, kept := s.methods[callee.Method]
		if callee.Method = method; !kept || !s.isGeneral(&callee.Profile) {
			return false
		}
	}
	return len(p.Classes) == 0
}

func renumber[Index comparable](indices []Index, kept map[Index]Index) (renumbered []Index) {
	for _, index := range indices {
		if now, ok := kept[index]; ok {
			renumbered = append(renumbered, now)
		}
	}
	return renumbered
}
