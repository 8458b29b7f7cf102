package launch

import (
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/image"
)

func TestWhatIsWorthALesson(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		waits bool
		told  *progress
		now   progress
		want  bool
	}{
		"a short run":                {now: progress{100 * ms, 10 * ms}, want: true},
		"little beside a long run":   {now: progress{time.Minute, 10 * ms}},
		"the same, when asked":       {waits: true, now: progress{time.Minute, 10 * ms}, want: true},
		"next to nothing":            {waits: true, now: progress{ms, ms / 10}},
		"a server that has idled":    {told: &progress{100 * ms, 10 * ms}, now: progress{110 * ms, 10 * ms}},
		"a server that has met more": {told: &progress{time.Minute, 10 * ms}, now: progress{time.Minute + 100*ms, 20 * ms}, want: true},
	} {
		l := &learner{image: new(image.Image), waits: c.waits}
		if l.told.Store(c.told); l.hasNews(c.now) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
