package bromo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Config says what a VM is made of. The zero value gives one with the JDK's classes alone.
type Config struct {
	// ClassPath lists jars and folders of classes. An entry such as "lib/*" stands for the jars in a folder.
	ClassPath []string
	// ClassFS adds to the class path its root, as a folder of classes, and then every jar in it. It suits an embed.FS.
	ClassFS fs.FS
	// JDK is the folder of the JDK 25 whose class library is used. By default that is looked for in BROMO_JDK,
	// JAVA_HOME, PATH and the usual folders.
	JDK string
	// Pack is a class library that the program carries, in place of a JDK's. With one, the cache is not used.
	Pack *Pack

	// MaxHeap bounds the Java heap, in bytes. The default is a quarter of the machine's memory.
	MaxHeap int64
	// Properties are system properties.
	Properties map[string]string
	// Options are any other options of the java command, such as "-ea", "-Xss4m" or "--add-opens=...".
	Options []string

	// Stdin is System.in. By default that is empty.
	Stdin io.Reader
	// Stdout and Stderr are System.out and System.err, in UTF-8. The defaults are os.Stdout and os.Stderr.
	// Each gets one write at a time, and if they are equal, one between them.
	Stdout, Stderr io.Writer
}

// classFSMount is where Java sees Config.ClassFS. Nobody can make a real file there.
const classFSMount = "/proc/bromo-classes"

func (c *Config) resolve() (resolved guest.Config, err error) {
	resolved = guest.Config{Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}
	if c.Stdin == nil {
		resolved.Stdin = strings.NewReader("")
	}
	if c.Stdout == nil {
		resolved.Stdout = os.Stdout
	}
	if c.Stderr == nil {
		resolved.Stderr = os.Stderr
	}
	if resolved.Options, err = c.options(); err == nil {
		err = c.findLibrary(&resolved)
	}
	return resolved, err
}

func (c *Config) options() (*options.Options, error) {
	classPath, err := c.classPath()
	if err != nil {
		return nil, err
	}
	words := append([]string{"-cp", classPath}, options.EmbeddedDefaults()...)
	if c.MaxHeap < 0 {
		return nil, fmt.Errorf("MaxHeap is negative: %d", c.MaxHeap)
	} else if c.MaxHeap > 0 {
		words = append(words, "-Xmx"+strconv.FormatInt(c.MaxHeap, 10))
	}
	for _, key := range slices.Sorted(maps.Keys(c.Properties)) {
		if key == "" || strings.Contains(key, "=") {
			return nil, fmt.Errorf("%q cannot be the name of a property", key)
		}
		words = append(words, "-D"+key+"="+c.Properties[key])
	}
	opts, err := options.Parse(append(words, c.Options...), func(string) string { return "" })
	if err != nil {
		return nil, err
	}
	if opts.Action != options.MissingMain {
		return nil, errors.New("the Options may only set up the VM, but they name something to run or print")
	}
	if c.ClassFS != nil {
		opts.Mounts = map[string]fs.FS{classFSMount: c.ClassFS}
	}
	return opts, nil
}

// classPath is never empty, which would mean the working folder.
func (c *Config) classPath() (string, error) {
	var entries []string
	for _, entry := range c.ClassPath {
		absolute, err := filepath.Abs(entry) // the program may change its working folder
		if err == nil {
			_, err = os.Stat(strings.TrimSuffix(absolute, string(filepath.Separator)+"*"))
		}
		if entry == "" {
			err = errors.New("an entry is empty")
		}
		if err != nil {
			return "", fmt.Errorf("ClassPath: %w", err)
		}
		entries = append(entries, absolute)
	}
	if c.ClassFS != nil {
		entries = append(entries, classFSMount)
		if err := fs.WalkDir(c.ClassFS, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(path.Ext(name), ".jar") {
				entries = append(entries, path.Join(classFSMount, name))
			}
			return err
		}); err != nil {
			return "", fmt.Errorf("ClassFS: %w", err)
		}
	}
	const separator = string(filepath.ListSeparator)
	if i := slices.IndexFunc(entries, func(entry string) bool { return strings.Contains(entry, separator) }); i >= 0 {
		return "", fmt.Errorf("%s cannot be on a class path, since it has a %q", entries[i], separator)
	}
	return cmp.Or(strings.Join(entries, separator), classFSMount), nil
}
