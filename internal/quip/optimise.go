package quip

import "fmt"

// maxConstants bounds an optimised program, which holds all that it prints and so can be far larger than its source.
const maxConstants = 64 << 20

// Optimise folds a parsed program. It has no input, so its string is known at every line, and only the prints remain.
func (p Program) Optimise() (Program, error) {
	var text state
	var folded Program
	size := 0
	for _, s := range p {
		if text.apply(s); s.Op == Print {
			if size += len(text); size > maxConstants {
				return nil, fmt.Errorf("line %d: a program that prints over %d MB cannot be optimised", s.Line, maxConstants>>20)
			}
			folded = append(folded, Statement{Op: PrintConstant, Text: string(text), Line: s.Line})
		}
	}
	return folded, nil
}

// needsString reports whether the program has to keep a string while it runs.
func (p Program) needsString() bool { return len(p) > 0 && p[0].Op != PrintConstant }
