package bromo

import "strings"

// genericType is a type in a Signature attribute (JVMS 4.7.9.1). A wildcard counts as its bound, and a variable as Object.
type genericType struct {
	erasure   string // a descriptor, or "" if the signature is malformed: nothing has checked it
	arguments []genericType
}

// parseMethodType returns the parameters and then the result, or nil.
func parseMethodType(signature string) (types []genericType) {
	_, rest, _ := strings.Cut(signature, "(")
	for last := false; !last; {
		rest, last = strings.CutPrefix(rest, ")")
		var typ genericType
		if typ, rest = parseType(rest); typ.erasure == "" {
			return nil
		}
		types = append(types, typ)
	}
	return types
}

func parseType(text string) (typ genericType, rest string) {
	const object = "Ljava/lang/Object;"
	if text == "" {
		return typ, ""
	}
	switch first, rest := text[0], text[1:]; first {
	case '*':
		return genericType{erasure: object}, rest
	case '+', '-':
		return parseType(rest)
	case 'T':
		_, rest, _ = strings.Cut(rest, ";")
		return genericType{erasure: object}, rest
	case '[':
		if typ, rest = parseType(rest); typ.erasure != "" {
			typ = genericType{erasure: "[" + typ.erasure}
		}
		return typ, rest
	case 'L':
		return parseClassType(rest)
	case 'Z', 'B', 'C', 'S', 'I', 'J', 'F', 'D', 'V':
		return genericType{erasure: text[:1]}, rest
	}
	return typ, ""
}

func parseClassType(text string) (typ genericType, rest string) {
	for name := "L"; ; {
		end := strings.IndexAny(text, "<.;")
		if end < 0 {
			return genericType{}, ""
		}
		mark := text[end]
		switch name, text = name+text[:end], text[end+1:]; mark {
		case ';':
			typ.erasure = name + ";"
			return typ, text
		case '.':
			name, typ.arguments = name+"$", nil
			continue
		}
		for closed := false; !closed; text, closed = strings.CutPrefix(text, ">") {
			var argument genericType
			if argument, text = parseType(text); len(argument.erasure) < 2 { // malformed, or primitive
				return genericType{}, ""
			}
			typ.arguments = append(typ.arguments, argument)
		}
	}
}
