package main

import (
	"strings"
	"testing"
	"time"
)

func TestTablePutsTheWorstFirst(t *testing.T) {
	var got strings.Builder
	table{"Default", []row{{"Quick", time.Millisecond, 8 * time.Millisecond}, {"Slow", 3 * time.Millisecond, 1500 * time.Microsecond}}}.write(&got)
	const want = `| Default                    | bromo, ms |  java, ms | Speed |
|----------------------------|----------:|----------:|------:|
| Slow                       |      3.00 |      1.50 |  0.50 |
| Quick                      |      1.00 |      8.00 |  8.00 |
| Geometric mean             |           |           |  2.00 |

`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
