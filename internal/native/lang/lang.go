// Package lang implements the native methods of java.lang: objects, classes and their
// definition, modules, threads, stack traces and the clock.
package lang

import (
	"github.com/bromo-vm/bromo/internal/assertion"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Config holds the settings that these natives report or obey.
type Config struct {
	Assertions          *assertion.Switches
	Processors          int
	HelpfulNullPointers bool
}

// Natives builds the native methods of a class, or returns nil.
func Natives(config Config, class string) vm.Natives {
	switch class {
	case "java/lang/Object":
		return objectNatives()
	case "java/lang/Class":
		return classNatives(config.Assertions)
	case "java/lang/ClassLoader":
		return classLoaderNatives(config.Assertions)
	case "java/lang/Module":
		return moduleNatives()
	case "java/lang/System":
		return systemNatives()
	case "java/lang/Runtime":
		return runtimeNatives(config.Processors)
	case "java/lang/Shutdown":
		return vm.Natives{"beforeHalt": glue.Nothing, "halt0": halt}
	case "java/lang/Thread":
		return threadNatives()
	case "java/lang/VirtualThread":
		// Without continuations the library binds each virtual thread to a thread of the VM.
		return vm.Natives{"registerNatives": glue.Nothing}
	case "java/lang/String":
		return vm.Natives{"intern": intern}
	case "java/lang/Float":
		return vm.Natives{"floatToRawIntBits": sameBits, "intBitsToFloat": sameBits}
	case "java/lang/Double":
		return vm.Natives{"doubleToRawLongBits": sameBits, "longBitsToDouble": sameBits}
	case "java/lang/Throwable":
		return vm.Natives{"fillInStackTrace": fillInStackTrace}
	case "java/lang/NullPointerException":
		if !config.HelpfulNullPointers {
			return vm.Natives{"getExtendedNPEMessage": glue.Nothing}
		}
		return vm.Natives{"getExtendedNPEMessage": explainNullPointer}
	case "java/lang/StackTraceElement":
		return vm.Natives{"initStackTraceElements": initTraceElements, "initStackTraceElement": initTraceElement}
	case "java/lang/StackStreamFactory":
		return vm.Natives{"checkStackWalkModes": glue.Constant(vm.Bool(true))}
	case "java/lang/StackStreamFactory$AbstractStackWalker":
		return new(stackWalks).natives()
	case "java/lang/StackFrameInfo":
		return vm.Natives{"expandStackFrameInfo": expandFrameInfo}
	case "java/io/ObjectStreamClass":
		return vm.Natives{"initNative": glue.Nothing, "hasStaticInitializer": hasStaticInitializer}
	}
	return nil
}

func intern(t *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Returning(t.VM.Intern(a.Ref(0))) }

// sameBits converts between a floating-point number and its bits, which a Value does not tell apart.
func sameBits(_ *vm.Thread, a vm.Args) (vm.Value, error) { return a.Value(0), nil }
