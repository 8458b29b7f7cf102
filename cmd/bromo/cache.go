package main

import (
	"cmp"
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

const cacheUsage = `Usage: bromo cache list                 show the saved images of the booted VM
       bromo cache warm [options]       save the image for these java options now
       bromo cache explain [options]    say whether a run with these options starts from an image, and why not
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
		cache, err := image.Locate(c.getenv)
		if err != nil {
			return err
		}
		return cache.Clear()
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
	path, err := launch.FindImage(opts, jdk, true)
	if err != nil {
		return fmt.Errorf("no image was saved: %w", err)
	}
	fmt.Fprintln(c.stdout, "The image is", path)
	return nil
}

func (c cli) explainCache(opts *options.Options, jdk classpath.JDK) error {
	path, miss := launch.FindImage(opts, jdk, false)
	if miss == nil {
		fmt.Fprintln(c.stdout, "Hit:", path)
		return nil
	}
	fmt.Fprintln(c.stdout, "Miss:", miss)
	_, entries, _ := c.cacheEntries(opts, jdk) // the miss has told of any failure
	if len(entries) > 0 {
		nearest := slices.MinFunc(entries, func(a, b image.Entry) int { return len(a.Differences) - len(b.Differences) })
		if len(nearest.Differences) > 0 {
			fmt.Fprintf(c.stdout, "The nearest, %s, differs in: %s\n", nearest.Name, strings.Join(nearest.Differences, ", "))
		}
	}
	return nil
}

func (c cli) listCache(opts *options.Options, jdk classpath.JDK) error {
	cache, entries, err := c.cacheEntries(opts, jdk)
	if err != nil {
		return err
	}
	var total int64
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		total += entry.Size
		fmt.Fprintf(table, "%s\t%.1f MB\t%s\t%s\n", entry.Name, megabytes(entry.Size), entry.Used.Format(time.DateOnly), describeEntry(entry))
	}
	fmt.Fprintf(table, "%.1f of %.0f MB used in %s\n", megabytes(total), megabytes(cache.Limit), cache.Folder)
	return table.Flush()
}

func (c cli) cacheEntries(opts *options.Options, jdk classpath.JDK) (image.Cache, []image.Entry, error) {
	cache, err := image.Locate(c.getenv)
	if err != nil {
		return cache, nil, err
	}
	entries, err := cache.List(launch.Recipe(opts, jdk))
	return cache, entries, err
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
