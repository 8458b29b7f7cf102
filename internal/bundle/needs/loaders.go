package needs

import (
	"fmt"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// loaderMap is the class whose initialiser lists the modules of each loader.
const loaderMap = "jdk/internal/module/ModuleLoaderMap$Modules"

// Loaders returns the loader of each of the JDK's modules.
func (l *Library) Loaders(image *classpath.Image) (map[string]account.Loader, error) {
	data, err := image.Resource("java.base", loaderMap+".class")
	var file *classfile.File
	if err == nil {
		file, err = classfile.Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s in %s: %w", loaderMap, image.Path(), err)
	}
	lists, listed := map[string][]string{}, []string(nil)
	if initializer := file.Method(classfile.ClassInitializerName, "()V"); initializer != nil {
		for in := range classfile.Instructions(file.Code(initializer).Bytecode) {
			switch in.Op {
			case classfile.Ldc:
				listed = append(listed, file.Pool.StringValue(in.Index))
			case classfile.Putstatic:
				lists[file.Pool.Ref(in.Index).Name], listed = listed, nil
			}
		}
	}
	loaders := map[string]account.Loader{}
	for module := range l.modules {
		loaders[module] = account.ApplicationLoader
	}
	for field, loader := range map[string]account.Loader{"bootModules": account.BootLoader, "platformModules": account.PlatformLoader} {
		for _, module := range lists[field] {
			loaders[module] = loader
		}
	}
	return loaders, nil
}
