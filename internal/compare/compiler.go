package compare

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
)

// watchCompiler runs the program once more, with the logs on that would have slowed a timed run.
func (s *session) watchCompiler(ctx context.Context, result *Result) error {
	var c command
	var log string
	switch result.Route {
	case Java:
		log = s.inScratch("java.log")
		c = s.command(Java, "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogVMOutput", "-XX:LogFile="+log, "-XX:-DisplayVMOutput",
			"-XX:+CITime", "-XX:+PrintCompilation")
	case Cached, Built: // listing the compilations would make them drop their saved code
		c = s.command(result.Route)
	default:
		c = s.command(result.Route, "-XX:+PrintCompilation")
	}
	c.environment = []string{"BROMO_JIT=stats"}
	r, err := s.spawn(ctx, c)
	if err != nil {
		return err
	}

	// HotSpot's -XX:+PrintCompilation and ours have one layout. A line with a remark after it is no new compilation.
	compilation := regexp.MustCompile(`(\d+) +\d+ [ %s!b]+ [1-4] +\S+::.* bytes\)$`)
	var compiled curve
	for line := range linesOf(cmp.Or(log, r.stdout.path)) {
		if match := compilation.FindStringSubmatch(line); match != nil {
			at, _ := strconv.Atoi(match[1])
			compiled.add(Milliseconds(at), 1)
		}
	}
	result.Compiled = compiled.points()

	total := regexp.MustCompile(`(?:compiled \d+ methods in|Total compilation time +:) +(\d+)[.,](\d{3}) s`)
	for line := range linesOf(cmp.Or(log, r.stderr.path)) {
		if match := total.FindStringSubmatch(line); match != nil {
			spent, _ := strconv.Atoi(match[1] + match[2])
			result.JIT = new(Milliseconds(spent))
		}
	}
	if result.JIT == nil {
		return errors.New("it reported no totals")
	}
	return nil
}
