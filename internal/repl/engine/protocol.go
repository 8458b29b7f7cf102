// Package engine runs a REPL's snippets in a process of their own, so that System.exit, a crash or a reset ends all
// their threads, files and memory, and nothing else. The two processes exchange JSON over a pair of pipes.
//
// Invariants:
//   - Each request gets one reply, before the next is sent. Only stops and lines of input pass in between.
//   - The engine never reads standard input. It asks for each line, so a program takes no more than it needs.
//   - The engine ends when the pipe of requests is closed.
package engine

// The engine's descriptors.
const (
	requestDescriptor = 3 + iota
	replyDescriptor
)

// RunMethod is a static method with no parameters that returns an Object.
const RunMethod = "run$"

// Request lists steps in the order in which they are done. Each may be left out. Class names are in internal form.
type Request struct {
	Define []Class `json:",omitempty"`
	Links  []Link  `json:",omitempty"`
	// Run names a class whose RunMethod gives the value of the reply.
	Run string `json:",omitempty"`
	// Store names a class whose only field gets that value, or zero if nothing is run.
	Store string `json:",omitempty"`
	// Load names a class whose only field is the value of the reply.
	Load string `json:",omitempty"`
	// Show asks for the value's text.
	Show bool `json:",omitempty"`
}

// Class is a class file.
type Class struct {
	Name  string
	Bytes []byte
	// NestHost names a class whose nest this one joins without being listed there.
	NestHost string `json:",omitempty"`
}

// Link stores a new instance of one class in a static field of another. An empty To stores null.
type Link struct{ From, Field, To string }

// Reply is the outcome of a request.
type Reply struct {
	Value string `json:",omitempty"`
	// Thrown holds an uncaught exception, and then its causes.
	Thrown []Throwable `json:",omitempty"`
	// Stopped says that the request was stopped, and Abandoned that its thread is still blocked.
	Stopped, Abandoned bool `json:",omitempty"`
}

// Throwable describes an exception.
type Throwable struct {
	Class   string
	Message *string
	Frames  []Frame // innermost first
}

// Frame is a line of a stack trace.
type Frame struct {
	Class, Method, File string
	Line                int // negative if unknown
}

// command is a message to the engine.
type command struct {
	Request *Request `json:",omitempty"`
	Stop    bool     `json:",omitempty"`
	Input   *input   `json:",omitempty"`
}

// input answers an event that wants some.
type input struct {
	Line      []byte // empty at the end of the input
	Cancelled bool
}

// event is a message from the engine.
type event struct {
	Reply      *Reply `json:",omitempty"`
	WantsInput bool   `json:",omitempty"`
}
