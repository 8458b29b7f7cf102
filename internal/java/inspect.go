package java

import (
	"io"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Inspector is shown each unit once it is parsed, with nothing else, and again each time it is checked. It is called
// from many goroutines, and must not keep info.
type Inspector func(unit check.Unit, info *types.Info, classes []emit.Class)

// InspectProgram is CompileProgram for one who wants to see the stages, and not to run the result.
func InspectProgram(file string, options Options, image *classpath.Image, inspect Inspector) error {
	_, err := compileProgram(file, &Program{image: image, errors: io.Discard, options: options}, inspect)
	return err
}
