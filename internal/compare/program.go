package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
	"github.com/bromo-vm/bromo/internal/quip"
)

// program is a command line for bromo or java that works from any folder.
type program struct {
	options []string
	main    []string // such as -jar app.jar, with the program's arguments
	// carried is main as bromo build has it, which takes the folders around a source only if -cp names them.
	carried []string
}

// with adds a route's options.
func (p program) with(options ...string) []string { return slices.Concat(p.options, options, p.main) }

func isQuip(opts *options.Options) bool {
	return opts.Mode == options.ModeClass && quip.IsSource(opts.Main)
}

func (s *session) prepareProgram(ctx context.Context) (err error) {
	opts := s.Options
	if s.program.options, err = portableOptions(opts); err != nil {
		return err
	}
	classPath := filepath.SplitList(opts.ClassPath())
	switch {
	case opts.Mode == options.ModeJar:
		s.program.main = s.launching(nil, "-jar", absolute(opts.Main))
	case opts.Mode == options.ModeModule:
		s.program.main = s.launching(classPath, "-m", opts.Main)
	case opts.Mode == options.ModeSource || isQuip(opts):
		return s.prepareSource(ctx, classPath)
	default:
		s.program.main = s.launching(classPath, opts.Main)
	}
	s.program.carried = s.program.main
	return nil
}

// prepareSource puts the files beside a source after its classes, where a source launch finds its resources.
func (s *session) prepareSource(ctx context.Context, classPath []string) error {
	own := []string{s.inScratch("classes")}
	main, err := s.translate(ctx, own[0])
	if err != nil {
		return err
	}
	root := source.Root(s.Options.Main, main[:max(0, strings.LastIndexByte(main, '.'))])
	s.program.main = s.launching(slices.Concat(own, []string{root}, classPath), main)
	if s.Options.ClassPath() == "." {
		classPath = nil
	}
	s.program.carried = s.launching(append(own, classPath...), main)
	return nil
}

// launching returns the end of a command line.
func (s *session) launching(classPath []string, main ...string) []string {
	if len(classPath) > 0 {
		main = append([]string{"-cp", strings.Join(allAbsolute(classPath), string(filepath.ListSeparator))}, main...)
	}
	return append(main, s.Options.Args...)
}

// portableOptions returns the VM's options with absolute paths, unless one is for the routes to choose.
func portableOptions(opts *options.Options) (kept []string, err error) {
	for _, option := range opts.Repeat() {
		switch name, _, _ := strings.Cut(option.Prefix, "="); name {
		case "-Xint", "-Xcomp", "-XX:TieredStopAtLevel", "--cache", "--stress":
			return nil, fmt.Errorf("leave out %s: each route decides how the program runs, and --routes picks among them", option.Prefix)
		}
		kept = append(kept, option.With(allAbsolute(option.Paths)))
	}
	return kept, nil
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func allAbsolute(paths []string) (full []string) {
	for _, path := range paths {
		full = append(full, absolute(path))
	}
	return full
}

// translate has a child call Translate, and passes on what the compiler says.
func (s *session) translate(ctx context.Context, folder string) (main string, err error) {
	r, err := s.spawn(ctx, command{path: s.Bromo, args: s.Translator(folder)})
	if err != nil {
		return "", err
	}
	messages, err := os.ReadFile(r.stderr.path)
	if _, _ = s.Progress.Write(messages); err != nil || r.status != 0 {
		return "", errors.Join(err, errors.New("the program was not translated, so no route was run"))
	}
	s.report.Source = new(r.total)
	return r.stdout.firstLine(), nil
}

// Translate writes the classes of a Java or QuipScript source into a folder, and returns the one to run.
func Translate(opts *options.Options, jdk classpath.JDK, folder string) (main string, err error) {
	var classes map[string][]byte
	if isQuip(opts) {
		classes, main, err = compileQuip(opts.Main)
	} else {
		classes, main, err = bundle.CompileSource(opts, jdk)
	}
	if err != nil {
		return "", err
	}
	for name, content := range classes {
		path := filepath.Join(folder, name+".class")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return "", err
		}
	}
	return main, nil
}

func compileQuip(path string) (files map[string][]byte, main string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	program, err := quip.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	files, main = map[string][]byte{}, quip.ClassName(path)
	classes, err := program.Classes(main, path)
	for _, class := range classes {
		files[class.Name] = class.Bytes
	}
	return files, main, err
}
