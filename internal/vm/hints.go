package vm

import "github.com/bromo-vm/bromo/internal/classfile"

// Hints are the annotations by which the JDK steers the VM.
type Hints uint32

// The annotations, by their simple names.
const (
	Hidden Hints = 1 << iota
	CallerSensitive
	CompiledLambdaForm
	ForceInline
	DontInline
	Stable
	hintsKnown
)

// Hints returns the method's annotations that steer the VM.
func (m *Method) Hints() Hints {
	if hints := m.hints.Load(); hints != 0 {
		return Hints(hints)
	}
	return m.readHints()
}

func (m *Method) readHints() Hints {
	hints := m.Class.hintsIn(m.Attributes) | hintsKnown
	if m.Class.Flags&inlinedAdapter != 0 {
		hints |= ForceInline
	}
	m.hints.Store(uint32(hints))
	return hints
}

func (c *Class) hintsIn(attributes classfile.Attributes) (hints Hints) {
	if c.Flags&Privileged == 0 {
		return 0
	}
	for annotation := range c.File.AnnotationTypes(attributes) {
		switch annotation {
		case "Ljdk/internal/vm/annotation/Hidden;":
			hints |= Hidden
		case "Ljdk/internal/reflect/CallerSensitive;":
			hints |= CallerSensitive
		case "Ljava/lang/invoke/LambdaForm$Compiled;":
			hints |= CompiledLambdaForm
		case "Ljdk/internal/vm/annotation/ForceInline;":
			hints |= ForceInline
		case "Ljdk/internal/vm/annotation/DontInline;":
			hints |= DontInline
		case "Ljdk/internal/vm/annotation/Stable;":
			hints |= Stable
		}
	}
	return hints
}
