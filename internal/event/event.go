// Package event is how each stage of the VM shows its work. A stage asks Wants
// before it builds an event, so reporting costs one test when nobody listens.
//
// Listeners are added before the VM starts. They are called on the thread that
// did the work, from many at once, and must not run Java.
package event

import "time"

// Topic is a set of kinds of event.
type Topic uint32

// The kinds of event.
const (
	ClassLoading Topic = 1 << iota
	ClassUnloading
	Collections
	Compilations
	Inlining
	ClassStages
	Passes
	Code
	Deoptimizations
	Calls
	Halt
)

// Event is one of the types in this package.
type Event interface{ Topic() Topic }

// Stream hands events to listeners. The zero Stream has none.
type Stream struct {
	wanted    Topic
	listeners []listener
}

type listener struct {
	topics Topic
	hear   func(Event)
}

// Listen has hear called with each event on those topics.
func (s *Stream) Listen(topics Topic, hear func(Event)) {
	s.wanted |= topics
	s.listeners = append(s.listeners, listener{topics, hear})
}

// Wants reports whether anybody listens to the topic.
func (s *Stream) Wants(topic Topic) bool { return s.wanted&topic != 0 }

// Report hands e to those who listen to its topic.
func (s *Stream) Report(e Event) {
	for _, l := range s.listeners {
		if l.topics&e.Topic() != 0 {
			l.hear(e)
		}
	}
}

// ClassLoaded reports that a class has been defined.
type ClassLoaded struct {
	Name   string // as Class.getName gives it
	Source string // "jrt:/java.base", a URL, or what generated it
}

// Topic returns ClassLoading.
func (ClassLoaded) Topic() Topic { return ClassLoading }

// ClassUnloaded reports that a class is gone.
type ClassUnloaded struct {
	Name string
	ID   uint32
}

// Topic returns ClassUnloading.
func (ClassUnloaded) Topic() Topic { return ClassUnloading }

// Collected reports a garbage collection. Sizes are in bytes.
type Collected struct {
	Number                  uint64
	Full                    bool
	Cause                   string
	Before, After, Capacity uint64
	Pause                   time.Duration
}

// Topic returns Collections.
func (Collected) Topic() Topic { return Collections }

// Compiled reports that a method has been given code, or has lost it.
type Compiled struct {
	ID     int
	Level  int    // the tier, as HotSpot numbers them
	Method string // "java.lang.String::hashCode"
	Bytes  int    // of bytecode
	// LoopBCI is where on-stack replacement enters, or -1.
	LoopBCI                           int
	Synchronized, HasHandlers, Native bool
	// Note is empty for new code, and otherwise such as "made not entrant".
	Note string
}

// Topic returns Compilations.
func (Compiled) Topic() Topic { return Compilations }

// InliningJudged reports the calls that a compilation met, in order. It follows that compilation's Compiled.
type InliningJudged struct{ Calls []Call }

// Call is one decision on inlining.
type Call struct {
	Depth, BCI int // of the caller: how many calls it is inlined through, and where in it the call is
	Callee     string
	Bytes      int
	Verdict    string
}

// Topic returns Inlining.
func (InliningJudged) Topic() Topic { return Inlining }
