// Package source runs a program from its source files, as `java Main.java` does (JEP 458).
//
// The program is compiled while the VM starts. Its classes stay in Go, and a small class loader, which is written in
// Java and is part of the VM's image, asks for them by name.
package source

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Launch is one run of a source file.
type Launch struct {
	jdk     classpath.JDK
	program func() (*java.Program, error) // waits for the compiler
}

// Start begins to compile the source file of a command line. It returns nil for any other command line, and
// for one that needs the JDK's compiler, as preview features do. That is left to the JDK's own source launcher.
func Start(opts *options.Options, jdk classpath.JDK) *Launch {
	if opts.Mode != options.ModeSource || opts.Action != options.RunMain {
		return nil
	}
	if settings, err := CompilerOptions(opts); err == nil && settings.ForJDK != "" {
		return nil
	}
	l := &Launch{jdk, sync.OnceValues(func() (*java.Program, error) { return Compile(opts, jdk) })}
	go l.program() //nolint:errcheck // FindMain gets the outcome
	return l
}

// Compile compiles the source file of a command line, and reports its mistakes on standard error.
func Compile(opts *options.Options, jdk classpath.JDK) (*java.Program, error) {
	settings, err := CompilerOptions(opts)
	if err != nil {
		return nil, err
	}
	image, err := classpath.OpenImage(jdk.ImagePath()) // which stays open for the classes that are compiled later
	if err != nil {
		return nil, err
	}
	return java.CompileProgram(opts.Main, *settings, image, os.Stderr, diag.WantsColour(os.Stderr, os.Getenv))
}

// Root returns the folder of the unnamed package, given a file and the dotted name of its package.
func Root(file, pkg string) string {
	if pkg == "" {
		return filepath.Dir(file)
	}
	return filepath.Join(filepath.Dir(file), strings.Repeat("../", strings.Count(pkg, ".")+1))
}

// CompilerOptions picks the options of the VM that matter to the compiler.
func CompilerOptions(opts *options.Options) (*java.Options, error) {
	args := []string{"-Xlint:deprecation", "-Xlint:unchecked", "-Xlint:-options,-incubating", "--class-path=" + opts.ClassPath()}
	if encoding, ok := opts.Property("file.encoding"); ok && encoding != "COMPAT" {
		args = append(args, "-encoding", encoding)
	}
	if level, ok := opts.Property("jdk.internal.javac.source"); ok {
		if _, ok := java.ParseLevel(level); !ok {
			return nil, fmt.Errorf("invalid value for --source option: %s", level)
		}
		args = append(args, "--release="+level)
	}
	for _, arg := range opts.VMArgs {
		switch name, _, _ := strings.Cut(arg, "="); name {
		case "--module-path", "--upgrade-module-path", "--add-modules", "--limit-modules", "--add-exports", "--patch-module":
			if arg != "--add-modules=ALL-DEFAULT" { // which every source launch has
				args = append(args, arg)
			}
		case "--enable-preview":
			args = append(args, arg)
		}
	}
	settings, err := java.ParseOptions(args, func(string) string { return "" })
	if err == nil {
		settings.Modules.Add = slices.DeleteFunc(settings.Modules.Add, func(name string) bool { return name == "ALL-DEFAULT" })
	}
	return settings, err
}

// Attach gives a VM that has not started the native methods of the loader.
func (l *Launch) Attach(machine *vm.VM) { machine.Library = library{machine.Library, l} }

// FindMain returns the program's main method. If there is none, it says why and ends the VM.
// The text function decodes a file's name.
func (l *Launch) FindMain(t *vm.Thread, text func(*vm.Thread, string) (heap.Ref, error)) (*vm.Method, error) {
	if err := DefineLoader(t, l.jdk); err != nil {
		return nil, err
	}
	var p *java.Program
	var err error
	if t.Blocking(func() { p, err = l.program() }); err != nil {
		return nil, exit(t, 1, err)
	}
	first := p.Declared[0]
	namesake := path.Join(path.Dir(first), strings.TrimSuffix(filepath.Base(p.File), ".java"))
	var held []vm.Handle
	hold := func(s heap.Ref, failure error) {
		held, err = append(held, t.Hold(s)), errors.Join(err, failure)
	}
	hold(text(t, p.File))
	hold(t.NewString((&url.URL{Path: p.File}).EscapedPath()))
	hold(text(t, p.Root))
	hold(t.NewString(strings.ReplaceAll(first, "/", ".")))
	hold(t.NewString(strings.ReplaceAll(namesake, "/", ".")))
	defer held[0].Release()
	if err != nil {
		return nil, err
	}
	var args []vm.Value
	for _, s := range held {
		args = append(args, s.Value())
	}
	main, err := t.CallStatic(loaderClass, "findMain", "("+strings.Repeat("Ljava/lang/String;", len(held))+"Z)Ljava/lang/reflect/Method;",
		append(args, vm.Bool(slices.Contains(p.Declared, namesake)))...)
	if err != nil {
		return nil, err
	}
	class := t.VM.ClassOfMirror(t.VM.GetRef(main.Ref(), "clazz"))
	return class.MethodAt(int(*vm.FieldOf[int32](t.VM, main.Ref(), "slot"))), nil
}

// exit reports a failure as the java command does, and runs the shutdown hooks.
func exit(t *vm.Thread, status int, cause error) error {
	fmt.Fprintln(os.Stderr, "error:", cause)
	_, err := t.CallStatic("java/lang/System", "exit", "(I)V", vm.Int(status))
	return err
}

// library adds the loader's native methods to the class library's.
type library struct {
	vm.Library
	launch *Launch
}

func (l library) Natives(class string) vm.Natives {
	if class != loaderClass {
		return l.Library.Natives(class)
	}
	p, _ := l.launch.program() // FindMain has seen it succeed
	return vm.Natives{
		"compile": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			var bytes []byte
			var err error
			name := a.String(0)
			if t.Blocking(func() { bytes, err = p.Class(name) }); err != nil {
				return 0, exit(t, 2, err)
			}
			return optionalBytes(t, bytes)
		},
		"compiled":      func(t *vm.Thread, a vm.Args) (vm.Value, error) { return optionalBytes(t, p.Compiled(a.String(0))) },
		"compiledNames": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Returning(t.NewStringArray(p.Names())) },
	}
}

func optionalBytes(t *vm.Thread, bytes []byte) (vm.Value, error) {
	if bytes == nil {
		return 0, nil
	}
	return vm.Returning(vm.NewArrayOf(t, classfile.Byte, bytes))
}
