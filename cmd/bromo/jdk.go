package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/classpath/temurin"
	"github.com/bromo-vm/bromo/internal/platform"
)

const jdkUsage = `Usage: bromo jdk list       show the JDKs on this machine, with * by the one that bromo uses
       bromo jdk install    download the newest Temurin 25
       bromo jdk home DIR   make DIR a JAVA_HOME whose java, javac and other commands are bromo
`

func (c cli) jdk(args []string) error {
	if len(args) == 2 && args[0] == "home" && args[1] != "" && args[1][0] != '-' {
		return c.home(args[1])
	}
	switch command := strings.Join(args, " "); command {
	case "", "list":
		return c.listJDKs()
	case "install":
		jdk, err := c.installJDK()
		if err == nil {
			fmt.Fprintf(c.stdout, "JDK %s is installed in %s\n", jdk.Version, jdk.Home)
		}
		return err
	case "home":
		return errors.New("bromo jdk home needs the folder to make, as in bromo jdk home ~/bromo-jdk")
	case "--help", "-h", "help", "list --help", "install --help", "home --help":
		fmt.Fprint(c.stdout, jdkUsage)
		return nil
	default:
		return fmt.Errorf("bromo jdk takes list, install or home DIR, not %q", command)
	}
}

func (c cli) home(dir string) error {
	jdk, err := c.findOrInstallJDK(false)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		err = makeHome(dir, jdk)
	}
	if err == nil {
		fmt.Fprintf(c.stdout, "Set JAVA_HOME to %s, and put its bin folder first in PATH.\n", dir)
	}
	return err
}

func (c cli) listJDKs() error {
	used, err := c.findJDK(c.getenv)
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, jdk := range classpath.ListJDKs(c.getenv) {
		mark := " "
		if jdk == used {
			mark = "*"
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\n", mark, jdk.Version, jdk.Vendor, jdk.Home)
	}
	return errors.Join(err, table.Flush())
}

// findOrInstallJDK returns the JDK to run programs on.
func (c cli) findOrInstallJDK(offline bool) (classpath.JDK, error) {
	if err := platform.CheckRunsJava(); err != nil {
		return classpath.JDK{}, err
	}
	jdk, err := c.findJDK(c.getenv)
	if offline || !errors.Is(err, classpath.ErrNoJDK) {
		return jdk, err
	}
	fmt.Fprintln(c.stderr, "bromo runs on the class library of JDK 25, and found none. It will download one, once (--offline forbids this).")
	if jdk, err = c.installJDK(); err != nil {
		return jdk, fmt.Errorf("%w; install a JDK 25 some other way and set BROMO_JDK to its folder", err)
	}
	return jdk, nil
}

func (c cli) installJDK() (classpath.JDK, error) {
	dir, err := classpath.InstallDir(c.getenv)
	if err != nil {
		return classpath.JDK{}, err
	}
	// Ctrl-C cancels the download, which then removes its partial files.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bar := newProgressBar(c.stderr)
	defer bar.finish()
	installer := temurin.Installer{API: cmp.Or(c.getenv("BROMO_JDK_MIRROR"), temurin.PublicAPI), Dir: dir, Progress: bar.update}
	return installer.Install(ctx)
}

// progressBar redraws one line on a terminal, and adds a line per quarter to a log.
type progressBar struct {
	out      io.Writer
	terminal bool
	drawn    int64 // steps, or -1 before the first
}

func newProgressBar(out io.Writer) *progressBar {
	return &progressBar{out: out, terminal: isTerminal(out), drawn: -1}
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (b *progressBar) update(received, total int64) {
	const width = 30
	steps, format := int64(4), "%s\n"
	if b.terminal {
		steps, format = 100, "\r%s"
	}
	if step := received * steps / total; step > b.drawn {
		b.drawn = step
		filled := strings.Repeat("=", int(received*width/total))
		fmt.Fprintf(b.out, format, fmt.Sprintf("Temurin 25 [%-*s] %3d%% of %d MB", width, filled, received*100/total, total>>20))
	}
}

func (b *progressBar) finish() {
	if b.terminal && b.drawn >= 0 {
		fmt.Fprintln(b.out)
	}
}
