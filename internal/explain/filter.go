package explain

import "strings"

// Filter names methods: as "sum" or "Main" among the program's own, or as "Main.sum" or "java.lang.String::hashCode"
// among all. A class can go without its package and its outer classes.
type Filter string

// matches takes a class's name as Class.getName gives it.
func (f Filter) matches(class, method string, own bool) bool {
	name := strings.Replace(string(f), "::", ".", 1)
	if own && (name == method || endsWithName(class, name)) {
		return true
	}
	named, ok := strings.CutSuffix(name, "."+method)
	return ok && endsWithName(class, named)
}

func endsWithName(class, name string) bool {
	dotted := func(s string) string { return "." + strings.ReplaceAll(s, "$", ".") }
	return strings.HasSuffix(dotted(class), dotted(name))
}
