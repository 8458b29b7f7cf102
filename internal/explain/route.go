package explain

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/tombstone"
)

// drawRoute draws the steps that the run took.
func drawRoute(request Request, report *Report) (string, error) {
	var notation strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&notation, format+"\n", args...) }
	machine := cmp.Or(map[string]string{"amd64": "x86-64"}[runtime.GOARCH], runtime.GOARCH)
	// The pieces have fixed names, which no name of a program can then clash with.
	say("machine %s", machine)
	say("interpreter interpreter for Bytecode in %s", machine)
	language := ""
	if request.Origin != nil {
		language = tombstone.Quote(request.Origin.Language)
	} else if request.Options.Mode == options.ModeSource {
		language = "Java"
	}
	if language == "" {
		say("program classes in Bytecode")
	} else {
		say("program source in %s", language)
		say("translator compiler from %s to Bytecode in %s", language, machine)
		say("translate source with compiler on %s giving classes", machine)
	}
	if request.Options.Execution != options.Compiled || report.Compiling == 0 {
		say("run classes on interpreter on %s", machine)
	}
	if report.Compiling > 0 {
		say("translator JIT from Bytecode to %[1]s in %[1]s", machine)
		say(`translate classes with JIT on %s giving "hot code"`, machine)
		say(`run "hot code" on %s`, machine)
	}
	return tombstone.SVG(notation.String())
}
