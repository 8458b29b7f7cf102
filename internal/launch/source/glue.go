package source

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/vm"
)

// loaderClass is the Java half of this package.
const loaderClass = "jdk/internal/loader/SourceLoader"

var (
	//go:embed glue/SourceLoader.java
	loaderSource string
	//go:embed glue/SourceModule.java
	moduleSource string
)

// DefineLoader compiles the class loader of source programs into java.base, unless the VM's image has brought it.
func DefineLoader(t *vm.Thread, jdk classpath.JDK) (err error) {
	if t.VM.FindLoaded(t.VM.BootLoader(), loaderClass) != nil {
		return nil
	}
	image, err := classpath.OpenImage(jdk.ImagePath())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, image.Close()) }()
	options := java.NewOptions()
	options.PatchModule = "java.base"
	options.Sources = []java.Source{{Name: "SourceLoader.java", Text: loaderSource}, {Name: "SourceModule.java", Text: moduleSource}}
	result, err := java.Compile(options, image)
	if err != nil {
		return err
	} else if result.Errors > 0 {
		return fmt.Errorf("the loader of source programs does not fit this JDK: %s", result.Diagnostics[0])
	}
	for _, class := range result.Classes {
		if _, err := t.DefineClass(vm.Definition{Loader: t.VM.BootLoader(), Name: class.Name, Bytes: class.Bytes, Source: "bromo"}); err != nil {
			return err
		}
	}
	_, err = t.InitializedClass(loaderClass)
	return err
}
