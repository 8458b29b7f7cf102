package scan

// Token is one word of the source.
type Token struct {
	Kind       Kind
	Deprecated bool // a documentation comment with a @deprecated tag comes just before it
	Pos, End   int32
	// Text is a name; a number without underscores or suffix; or a character's or string's value in modified UTF-8.
	Text string
}

// Kind is the class of a token. A contextual keyword is an Ident.
type Kind uint8

// The kinds of token. An Error has already been reported. The compound assignments are in their operators' order.
const (
	EOF Kind = iota
	Error
	Ident
	IntLit
	LongLit
	FloatLit
	DoubleLit
	CharLit
	StringLit
	Underscore
	Abstract
	Assert
	Boolean
	Break
	Byte
	Case
	Catch
	Char
	Class
	Const
	Continue
	Default
	Do
	Double
	Else
	Enum
	Extends
	False
	Final
	Finally
	Float
	For
	Goto
	If
	Implements
	Import
	Instanceof
	Int
	Interface
	Long
	Native
	New
	Null
	Package
	Private
	Protected
	Public
	Return
	Short
	Static
	Strictfp
	Super
	Switch
	Synchronized
	This
	Throw
	Throws
	Transient
	True
	Try
	Void
	Volatile
	While
	LParen
	RParen
	LBrace
	RBrace
	LBracket
	RBracket
	Semi
	Comma
	Dot
	Ellipsis
	At
	ColonColon
	Arrow
	Question
	Colon
	Not
	Tilde
	Inc
	Dec
	Assign
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	AndAnd
	OrOr
	Plus
	Minus
	Star
	Slash
	Percent
	Shl
	Shr
	Ushr
	And
	Or
	Xor
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	ShlAssign
	ShrAssign
	UshrAssign
	AndAssign
	OrAssign
	XorAssign
)

var spellings = [...]string{
	"<EOF>", "<error>", "<identifier>", "<int>", "<long>", "<float>", "<double>", "<char>", "<string>", "_",
	"abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class", "const", "continue",
	"default", "do", "double", "else", "enum", "extends", "false", "final", "finally", "float", "for", "goto", "if",
	"implements", "import", "instanceof", "int", "interface", "long", "native", "new", "null", "package", "private",
	"protected", "public", "return", "short", "static", "strictfp", "super", "switch", "synchronized", "this",
	"throw", "throws", "transient", "true", "try", "void", "volatile", "while", "(", ")", "{", "}", "[", "]", ";",
	",", ".", "...", "@", "::", "->", "?", ":", "!", "~", "++", "--", "=", "==", "!=", "<", "<=", ">", ">=", "&&",
	"||", "+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=",
	">>>=", "&=", "|=", "^=",
}

// String is the token as written.
func (k Kind) String() string { return spellings[k] }

// keyword classifies a word.
func keyword(word string) Kind {
	if c := word[0]; c >= 'a' && c <= 'w' {
		for k := keywordsFrom[c-'a']; k < keywordsFrom[c-'a'+1]; k++ {
			if len(spellings[k]) == len(word) && spellings[k] == word {
				return k
			}
		}
	} else if word == "_" {
		return Underscore
	}
	return Ident
}

// keywordsFrom holds, for each letter from a to x, the first keyword that does not sort before it.
var keywordsFrom = [...]Kind{
	Abstract, Boolean, Case, Default, Else, False, Goto, If, If, Long, Long, Long, Native, Native, Package, Package,
	Return, Return, Short, This, Void, Void, While, LParen,
}
