package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

const cacheUsage = `Usage: bromo cache list                 show the saved images of the class library and of programs
       bromo cache warm [options]       save the class library's image for these java options now, with its code
       bromo cache explain [arguments]  say which image a run with these arguments starts from, and why no better one
       bromo cache clear                remove the images

The cache is in BROMO_CACHE, or else in XDG_CACHE_HOME/bromo or ~/.cache/bromo.
`

func (c cli) cache(args []string) error {
	command, rest := "list", args
	if len(args) > 0 {
		command, rest = args[0], args[1:]
	}
	switch {
	case command == "help" || slices.Contains(args, "--help") || slices.Contains(args, "-h"):
		fmt.Fprint(c.stdout, cacheUsage)
		return nil
	case command == "warm":
		return c.withSettings(rest, c.warmCache)
	case command == "explain":
		return c.withSettings(rest, c.explainCache)
	case command == "list" && len(rest) == 0:
		return c.withSettings(nil, c.listCache)
	case command == "clear" && len(rest) == 0:
		caches, err := image.Locate(c.getenv)
		if err != nil {
			return err
		}
		return errors.Join(caches.Programs.Clear(), caches.Library.Clear())
	case command == "detach" && len(rest) == 0: // this and the next are how a run leaves work in the background
		return launch.Detach()
	case command == "learn" && len(rest) == 0:
		return launch.LearnInBackground()
	}
	return fmt.Errorf("bromo cache takes list, warm, explain or clear, not %q", strings.Join(args, " "))
}

func (c cli) withSettings(args []string, command func(*options.Options, classpath.JDK) error) error {
	opts, err := options.Parse(args, c.getenv)
	if err != nil {
		return err
	}
	jdk, err := c.findJDK(c.getenv)
	if err != nil {
		return err
	}
	return command(opts, jdk)
}

func (c cli) warmCache(opts *options.Options, jdk classpath.JDK) error {
	saved, err := launch.FindImage(opts, jdk, true)
	if err != nil {
		return fmt.Errorf("no image was saved: %w", err)
	}
	fmt.Fprintln(c.stdout, "The image is", saved.Path())
	return nil
}

func (c cli) explainCache(opts *options.Options, jdk classpath.JDK) error {
	saved, miss := launch.FindImage(opts, jdk, false)
	caches, _ := image.Locate(c.getenv) // the miss tells of any failure
	recipe := launch.ProgramRecipe(opts, jdk)
	if miss != nil {
		fmt.Fprintln(c.stdout, "Miss:", miss)
		c.explainMiss(caches.Library, recipe.WithoutProgram())
		return nil
	}
	fmt.Fprintln(c.stdout, "Hit:", saved.Path())
	switch {
	case !saved.HasCode():
		fmt.Fprintln(c.stdout, "It has no code yet. The next run, or bromo cache warm, adds that.")
	case saved.IsOfProgram() || opts.Main == "":
	case recipe.Program == "":
		fmt.Fprintln(c.stdout, "That is the class library's: these options keep the program from having its own.")
	default:
		fmt.Fprintln(c.stdout, "That is the class library's: the program has no usable one yet, or runs too little to need one.")
		c.explainMiss(caches.Programs, recipe)
	}
	return nil
}

func (c cli) explainMiss(cache image.Cache, recipe *image.Recipe) {
	if err := cache.Obstacle(); err != nil {
		fmt.Fprintln(c.stdout, "None can be saved:", err)
	}
	entries, _ := cache.List(recipe)
	if len(entries) == 0 {
		return
	}
	switch nearest := slices.MinFunc(entries, func(a, b image.Entry) int { return len(a.Differences) - len(b.Differences) }); {
	case len(nearest.Differences) > 0:
		fmt.Fprintf(c.stdout, "The nearest, %s, differs in: %s\n", nearest.Name, strings.Join(nearest.Differences, ", "))
	case nearest.Problem != "" && recipe.Program != "":
		fmt.Fprintf(c.stdout, "%s is unusable: %s\n", nearest.Name, nearest.Problem)
	}
}

func (c cli) listCache(opts *options.Options, jdk classpath.JDK) error {
	caches, err := image.Locate(c.getenv)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, cache := range []image.Cache{caches.Library, caches.Programs} {
		entries, err := cache.List(launch.Recipe(opts, jdk))
		if err != nil {
			return err
		}
		var total int64
		for _, entry := range entries {
			total += entry.Size
			fmt.Fprintf(table, "%s\t%.1f MB\t%s\t%s\n", entry.Name, megabytes(entry.Size), entry.Used.Format(time.DateOnly), describeEntry(entry))
		}
		fmt.Fprintf(table, "%.1f of %.0f MB used in %s\n", megabytes(total), megabytes(cache.Limit), cache.Folder)
	}
	return table.Flush()
}

func describeEntry(entry image.Entry) string {
	text := cmp.Or(strings.Join(entry.Options, "; "), "no options")
	if len(entry.Surroundings) > 0 {
		text += " (another " + strings.Join(entry.Surroundings, ", ") + ")"
	}
	if entry.Problem != "" {
		text += " (unusable: " + entry.Problem + ")"
	}
	return text
}

func megabytes(size int64) float64 { return float64(size) / (1 << 20) }
