package util

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// vmProperties returns keys and values in turn. The library keeps the last value of a key.
func (c Config) vmProperties(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if path, ok := c.Host.LookupEnv("LD_LIBRARY_PATH"); ok {
		libraryPath = path + ":" + libraryPath
	}
	texts := []string{
		"java.home", c.JDK.Home,
		"java.class.path", "",
		"java.library.path", libraryPath,
		"sun.boot.library.path", filepath.Join(c.JDK.Home, "lib"),
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(classpath.Release),
		"java.vm.name", "bromo",
		"java.vm.vendor", "The bromo authors",
		"java.vm.version", cmp.Or(c.JDK.RuntimeVersion, c.JDK.Version),
		"java.vm.info", c.VMInfo,
		"jdk.debug", "release",
	}
	if t.VM.Compiler != nil {
		texts = append(texts, "sun.management.compiler", "bromo JIT")
	}
	for _, p := range c.Properties {
		texts = append(texts, p.Key, p.Value)
	}
	return vm.Returning(t.NewStringArray(texts))
}

// platformProperties returns an array in which the class's constant _key_NDX is the index of each key.
func (c Config) platformProperties(t *vm.Thread, a vm.Args) (vm.Value, error) {
	values, err := c.describePlatform()
	if err != nil {
		return 0, err
	}
	raw := a.Method().Class
	texts := make([]string, *vm.StaticField[int32](raw, "FIXED_LENGTH"))
	for key, value := range values {
		if constant := "_" + key + "_NDX"; raw.DeclaredField(constant) != nil {
			texts[*vm.StaticField[int32](raw, constant)] = value
		}
	}
	return vm.Returning(t.NewRefArray(t.VM.Known.String, len(texts), func(i int) (heap.Ref, error) {
		if texts[i] == "" {
			return 0, nil
		}
		return t.NewString(texts[i])
	}))
}

func (c Config) describePlatform() (map[string]string, error) {
	folder, err := c.Host.Getwd()
	if err != nil {
		return nil, vm.Errorf("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	var system unix.Utsname
	_ = unix.Uname(&system) // it can fail only for a bad address
	arch, _ := architecture()
	name, home := posix.User(uint32(os.Getuid()))
	if len(home) < 2 {
		home = c.Host.Getenv("HOME")
	}
	display, format := chooseLocales(c.Host.Getenv, localeInstalled)
	if c.Host.IsGuest {
		format.encoding = GuestEncoding(format.encoding)
	}
	return map[string]string{
		"os_name": unix.ByteSliceToString(system.Sysname[:]), "os_version": unix.ByteSliceToString(system.Release[:]), "os_arch": arch,
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"file_separator": "/", "path_separator": ":", "line_separator": "\n", "java_io_tmpdir": "/tmp",
		"user_dir": folder, "user_name": cmp.Or(name, "?"), "user_home": cmp.Or(home, "?"),
		"native_encoding": format.encoding, "sun_jnu_encoding": format.encoding,
		"display_language": display.language, "display_script": display.script, "display_country": display.country, "display_variant": display.variant,
		"format_language": format.language, "format_script": format.script, "format_country": format.country, "format_variant": format.variant,
	}, nil
}
