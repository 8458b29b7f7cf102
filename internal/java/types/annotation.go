package types

// Annotation is an annotation with its written elements. Repeated annotations are already in their container.
type Annotation struct {
	Class    *Class
	Elements []Element
}

// Element is one element-value pair.
type Element struct {
	Method *Method
	Value  ElementValue
}

// ElementValue is a Constant of the element's type, a *Var for an enum constant, a Type for a class literal,
// an *Annotation, or for an array a []ElementValue.
type ElementValue any

// Retention says how long an annotation is kept (JLS 9.6.4.2).
type Retention uint8

// The retention policies.
const (
	RetainClass Retention = iota
	RetainSource
	RetainRuntime
)

// Meta is what the meta-annotations of an annotation interface say.
type Meta struct {
	Retention Retention
	Targets   []string   // names of ElementType's constants; nil without @Target
	Container *ClassType // from @Repeatable

	Documented, Inherited bool
}

// Mark takes the binary name of an annotation of the interface.
func (m *Meta) Mark(annotation string) {
	m.Documented = m.Documented || annotation == "java/lang/annotation/Documented"
	m.Inherited = m.Inherited || annotation == "java/lang/annotation/Inherited"
}

// SetRetention takes the name of a constant of RetentionPolicy.
func (m *Meta) SetRetention(policy string) {
	switch policy {
	case "SOURCE":
		m.Retention = RetainSource
	case "RUNTIME":
		m.Retention = RetainRuntime
	}
}
