package quip

import "github.com/bromo-vm/bromo/internal/classfile"

// The run-time library is written into the program's own class, which therefore needs nothing but a JVM.

const (
	builder     = "java/lang/StringBuilder"
	builderType = "L" + builder + ";"
)

// addWrite adds a method that prints UTF-8 in any locale:
//
//	static void write(String s) { System.out.write(s.getBytes(UTF_8)); System.out.flush(); }
func addWrite(class *classfile.Builder) {
	m := class.AddMethod(classfile.AccStatic, "write", takesText, 4, 1)
	m.Field(classfile.Getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;")
	m.Op(classfile.Dup)
	m.Local(classfile.Aload, 0)
	m.Field(classfile.Getstatic, "java/nio/charset/StandardCharsets", "UTF_8", "Ljava/nio/charset/Charset;")
	m.Invoke(classfile.Invokevirtual, "java/lang/String", "getBytes", "(Ljava/nio/charset/Charset;)[B")
	m.Invoke(classfile.Invokevirtual, "java/io/PrintStream", "write", "([B)V")
	m.Invoke(classfile.Invokevirtual, "java/io/PrintStream", "flush", "()V")
	m.Op(classfile.Return)
}

// addString adds the program's string, and a method for each kind of statement.
func addString(class *classfile.Builder, name string) {
	// static StringBuilder text = new StringBuilder();
	class.AddField(classfile.AccStatic, "text", builderType)
	m := class.AddMethod(classfile.AccStatic, classfile.ClassInitializerName, "()V", 2, 0)
	m.Type(classfile.New, builder)
	m.Op(classfile.Dup)
	m.Invoke(classfile.Invokespecial, builder, classfile.ConstructorName, "()V")
	m.Field(classfile.Putstatic, name, "text", builderType)
	m.Op(classfile.Return)

	pushText := func() { m.Field(classfile.Getstatic, name, "text", builderType) }
	call := func(method, descriptor string) { m.Invoke(classfile.Invokevirtual, builder, method, descriptor) }

	// static void append(String s) { text.append(s); }
	m = class.AddMethod(classfile.AccStatic, "append", takesText, 2, 1)
	pushText()
	m.Local(classfile.Aload, 0)
	call("append", "(Ljava/lang/String;)"+builderType)
	m.Op(classfile.Pop, classfile.Return)

	// static void print() { write(text.toString().concat("\n")); }
	m = class.AddMethod(classfile.AccStatic, "print", "()V", 2, 0)
	pushText()
	call("toString", "()Ljava/lang/String;")
	m.LdcString("\n")
	m.Invoke(classfile.Invokevirtual, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;")
	m.Invoke(classfile.Invokestatic, name, "write", takesText)
	m.Op(classfile.Return)

	// static void remove(int n) {
	//     for (; n > 0 && text.length() > 0; n--) text.setLength(text.offsetByCodePoints(text.length(), -1));
	// }
	m = class.AddMethod(classfile.AccStatic, "remove", "(I)V", 4, 1)
	loop, done := m.Here(), m.NewLabel()
	m.Frame(classfile.FrameTypes("I"), nil) // the verifier wants the types at each target of a jump
	m.Local(classfile.Iload, 0)
	m.Branch(classfile.Ifle, done)
	pushText()
	call("length", "()I")
	m.Branch(classfile.Ifle, done)
	pushText()
	m.Op(classfile.Dup, classfile.Dup)
	call("length", "()I")
	m.Push(-1)
	call("offsetByCodePoints", "(II)I")
	call("setLength", "(I)V")
	m.Iinc(0, -1)
	m.Branch(classfile.Goto, loop)
	m.Bind(done)
	m.Frame(classfile.FrameTypes("I"), nil)
	m.Op(classfile.Return)
}
