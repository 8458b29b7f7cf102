package quip

import (
	"encoding/json"
	"fmt"
)

// JavaScript's strings count UTF-16 units, but iterate by code point. So the string is kept as an array of those.
const javaScriptRuntime = `const text = [];
const append = (more) => { for (const character of more) text.push(character); };
const remove = (count) => { text.length = Math.max(0, text.length - count); };
const print = () => console.log(text.join(""));

`

// JavaScript translates the program to a script for Node.js or a browser.
func (p Program) JavaScript() (script []byte) {
	if p.needsString() {
		script = []byte(javaScriptRuntime)
	}
	for _, s := range p {
		literal, _ := json.Marshal(s.Text) // never fails, and escapes the < of </script> too
		switch s.Op {
		case Append:
			script = fmt.Appendf(script, "append(%s);\n", literal)
		case Remove:
			script = fmt.Appendf(script, "remove(%d);\n", s.Count)
		case Print:
			script = append(script, "print();\n"...)
		case PrintConstant:
			script = fmt.Appendf(script, "console.log(%s);\n", literal)
		}
	}
	return script
}
