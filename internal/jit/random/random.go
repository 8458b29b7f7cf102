// Package random generates Java programs from seeds, so that tests can compare the tiers on them.
//
// A program is a driver and any number of subjects. A subject is a small class hierarchy whose methods have random
// bodies. The driver calls a subject for some rounds, and prints one line: its name, and a checksum of all that it
// returned, threw and stored. Inputs are calm in the early rounds and wild in the later ones, so that what a compiler
// learns first turns out to be wrong.
//
// Invariants:
//   - A subject and its line depend on its seed alone, whatever else is in the program.
//   - Every method verifies and ends, and the specification fixes its result: no NaN's bits or identity hash is seen.
//   - Classes are of version 49, the last that needs no stack maps.
package random

import (
	"archive/zip"
	"fmt"
	"io"
	"math/rand/v2"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// MainClass takes the names of the subjects to run as its arguments.
const MainClass = "Driver"

// SubjectName returns the name of the class that a seed gives. Its other classes have names that start with that.
func SubjectName(seed int) string { return fmt.Sprintf("S%d_", seed) }

// WriteJar writes a program with count subjects, from the first seed on, and returns how many random methods it has.
func WriteJar(w io.Writer, first, count int) (methods int, err error) {
	jar, classes := zip.NewWriter(w), driverClasses()
	for seed := first; seed < first+count; seed++ {
		s := newSubject(seed)
		classes, methods = append(classes, s.classes...), methods+s.methods
	}
	for _, c := range classes {
		bytes, err := c.Bytes()
		if err != nil {
			return 0, fmt.Errorf("%s: %w", c.name, err)
		}
		entry, err := jar.CreateHeader(&zip.FileHeader{Name: c.name + ".class"})
		if err != nil {
			return 0, err
		}
		if _, err := entry.Write(bytes); err != nil {
			return 0, err
		}
	}
	return methods, jar.Close()
}

// dice make the choices.
type dice struct {
	*rand.Rand
	*habits
}

// habits load the dice, so that each subject has much of a few things. That finds more than a little of everything.
type habits struct {
	factors [61]int
	nesting int // of the choices that are being carried out
}

func newDice(seed int) dice {
	d := dice{rand.New(rand.NewPCG(uint64(seed), 0)), new(habits)}
	for i := range d.factors {
		d.factors[i] = pick(d, 1, 4, 4, 4, 16)
	}
	return d
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func pick[T any](d dice, among ...T) T { return among[d.IntN(len(among))] }

// option is something to generate, and how often to.
type option struct {
	weight int
	emit   func()
}

func (d dice) choose(options ...option) {
	const deepestHabit = 7 // below that the usual weights see to it that expressions end
	total := 0
	for i := range options {
		if d.nesting <= deepestHabit {
			options[i].weight *= d.factors[(7*len(options)+i)%len(d.factors)]
		}
		total += options[i].weight
	}
	d.nesting++
	defer func() { d.nesting-- }()
	roll := d.IntN(total)
	for _, o := range options {
		if roll -= o.weight; roll < 0 {
			o.emit()
			return
		}
	}
}

// onlyIf returns the weight of an option that is not always possible.
func onlyIf(possible bool, weight int) int {
	if possible {
		return weight
	}
	return 0
}

func primitives() []cf.Kind {
	return []cf.Kind{cf.Boolean, cf.Byte, cf.Char, cf.Short, cf.Int, cf.Long, cf.Float, cf.Double}
}

func isFloating(k cf.Kind) bool { return k == cf.Float || k == cf.Double }
