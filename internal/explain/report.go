package explain

import "time"

// Report is all that is told of one run. The page reads it as JSON, in which durations are nanoseconds.
type Report struct {
	Program string
	Status  int
	// Rejected says that the program did not compile. Methods then stand for files.
	Rejected bool
	Errors   []Mistake
	// Route is a tombstone diagram, in SVG.
	Route string

	Duration time.Duration
	// Tiers divides the time of the program's threads, and Compiling is that of the compiler's.
	Tiers     []Share
	Compiling time.Duration
	Hottest   []Share
	// Samples counts those that Tiers and Hottest come from.
	Samples  int
	Timeline []Moment
	// Untold counts the moments for which the timeline had no room.
	Untold int

	Methods []*Method
	// Unshown counts the methods for which there was no room.
	Unshown int
}

// Mistake is an error in the source.
type Mistake struct {
	File, Stage, Text string
	Line              int
}

// Share is the time that was spent in a tier or a method.
type Share struct {
	Name string
	Time time.Duration
}

// Moment is one entry of the timeline. At is when it ended.
type Moment struct {
	Kind          string
	At            time.Duration
	Took          time.Duration `json:",omitempty"`
	Subject, What string
	Own           bool `json:",omitempty"` // whether it is about the program and not the JDK
}

// Row is a line of a pane. Rows that have the same Line belong together, unless that is zero.
type Row struct {
	Text  string `json:"t"`
	Line  int    `json:"l,omitempty"`
	Depth int    `json:"d,omitempty"`
}

// Method is one method at every stage.
type Method struct {
	Name string
	Time time.Duration
	// Story says in a sentence how far it came.
	Story string
	// HasLines is false if the class file has no line numbers. Each instruction then counts as a line.
	HasLines bool

	Source, Tokens, Tree, Types, Bytecode []Row
	Compilations                          []*Compilation
	Profile, Deoptimizations              []Row
	BreakEven                             string
	Recording                             *Recording

	place place
	// asked is false for a method that is shown only because it was hot.
	asked bool
}

// Compilation is one piece of machine code, and how it came about.
type Compilation struct {
	Title string
	// Note says why the code was made or is not listed, if it was not simply made in the run.
	Note string
	// Graph has each line that any of the Passes has.
	Graph    []Row
	Passes   []Pass
	Code     []Row
	Inlining []Row
}

// Pass is the graph after a pass that changed it, as indices into Compilation.Graph.
type Pass struct {
	Name string
	Rows []int
}

// Recording is the start of a method's first call.
type Recording struct {
	Steps []Step
	// End says what came after the last step.
	End string
}

// Step is a frame just before an instruction, which is at Row in the method's Bytecode.
type Step struct {
	Row    int
	Locals []Local
	Stack  []string

	bci int
}

// Local is a variable that is going to be read.
type Local struct {
	Slot        int
	Name, Value string
}
