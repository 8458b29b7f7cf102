package launch

import (
	"os"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// helper is the Java half of the JDK's launcher.
const helper = "sun/launcher/LauncherHelper"

// DryRunVariable is --dry-run for a stand-alone executable, whose arguments are all its program's.
const DryRunVariable = "BROMO_DRY_RUN"

// perform does what the command line asks for, on a VM that has booted.
func (l *launcher) perform(t *vm.Thread) error {
	go dumpThreadsOnQuit(t.VM, host.Stdout)
	if err := l.showSettings(t); err != nil {
		return err
	}
	switch l.opts.Action {
	case options.ValidateModules:
		return nil
	case options.ListModules:
		_, err := t.CallStatic(helper, "listModules", "()V")
		return err
	case options.DescribeModule:
		name, err := platformString(t, l.opts.Main)
		if err == nil {
			_, err = t.CallStatic(helper, "describeModule", "(Ljava/lang/String;)V", vm.Object(name))
		}
		return err
	}
	dryRun := l.opts.Action == options.DryRun || os.Getenv(DryRunVariable) != ""
	if l.source != nil {
		main, err := l.source.FindMain(t, platformString)
		if err != nil || dryRun {
			return err
		}
		return runMain(t, main.Class, main.Descriptor, l.opts.Args)
	}
	what, args := l.opts.Entry()
	class, err := l.findMain(t, what)
	if err != nil || dryRun {
		return err
	}
	found, err := t.BootClass(helper)
	if err != nil {
		return err
	}
	if *vm.StaticField[bool](found, "noArgMain") {
		return runMain(t, class, "()V", args)
	}
	return runMain(t, class, "([Ljava/lang/String;)V", args)
}

func (l *launcher) showSettings(t *vm.Thread) error {
	opts := l.opts
	if opts.ShowSettings == "" {
		return nil
	}
	option, err := t.NewString(opts.ShowSettings)
	if err == nil {
		_, err = t.CallStatic(helper, "showSettings", "(ZLjava/lang/String;JJJ)V",
			vm.Bool(true), vm.Object(option), vm.Long(opts.InitialHeap), vm.Long(opts.MaxHeap), vm.Long(opts.ThreadStack))
	}
	return err
}

// platformString decodes a word of the command line as the locale says.
func platformString(t *vm.Thread, word string) (heap.Ref, error) {
	if classfile.IsASCII(word) {
		return t.NewString(word)
	}
	bytes, err := vm.NewArrayOf(t, classfile.Byte, []byte(word))
	if err != nil {
		return 0, err
	}
	s, err := t.CallStatic(helper, "makePlatformString", "(Z[B)Ljava/lang/String;", vm.Bool(true), vm.Object(bytes))
	return s.Ref(), err
}

func (l *launcher) findMain(t *vm.Thread, what string) (*vm.Class, error) {
	name, err := platformString(t, what)
	if err != nil {
		return nil, err
	}
	l.findingMain.Store(true)
	mirror, err := t.CallStatic(helper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;",
		vm.Bool(true), vm.Int(l.opts.Mode), vm.Object(name))
	if err != nil {
		return nil, err
	}
	l.findingMain.Store(false)
	return t.VM.ClassOfMirror(mirror.Ref()), nil
}

// runMain calls the main method that has the descriptor (JLS 12.1.4).
func runMain(t *vm.Thread, class *vm.Class, descriptor string, words []string) error {
	if err := t.Initialize(class); err != nil {
		return err
	}
	array := t.Hold(0)
	defer array.Release()
	if descriptor != "()V" {
		strings, err := t.NewRefArray(t.VM.Known.String, len(words), func(i int) (heap.Ref, error) { return platformString(t, words[i]) })
		if err != nil {
			return err
		}
		array.Set(strings)
	}
	main, err := class.FindMethod(t, nil, "main", descriptor)
	if err != nil {
		return err
	}
	var args []vm.Value
	if !main.IsStatic() {
		constructor, err := class.FindMethod(t, nil, "<init>", "()V")
		if err != nil {
			return err
		}
		instance, err := t.ConstructWith(constructor)
		if err != nil {
			return err
		}
		args = append(args, vm.Object(instance))
	}
	_, err = t.Invoke(main, append(args, array.Value())[:main.ArgCount])
	return err
}
