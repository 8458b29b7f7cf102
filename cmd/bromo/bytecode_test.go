package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// oddity is the body of a static method (Object a, Object b)V that no Java compiler would make.
type oddity struct {
	name   string
	access cf.AccessFlags
	body   func(m *cf.MethodBuilder)
	// want is what HotSpot throws, or "returns".
	want string
}

const (
	oddClass      = "Odd"
	oddDescriptor = "(Ljava/lang/Object;Ljava/lang/Object;)V"
	unbalanced    = "java.lang.IllegalMonitorStateException"
)

func instructions(ops ...cf.Opcode) func(*cf.MethodBuilder) {
	return func(m *cf.MethodBuilder) { m.Op(ops...) }
}

func lockingOddities() []oddity {
	const enter, exit, a, b = cf.Monitorenter, cf.Monitorexit, cf.Aload0, cf.Aload1
	onClass := func(ops ...cf.Opcode) func(*cf.MethodBuilder) {
		return func(m *cf.MethodBuilder) {
			m.LdcString(oddClass)
			m.Invoke(cf.Invokestatic, "java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;")
			m.Op(ops...)
		}
	}
	return []oddity{
		{"returnsLocked", 0, instructions(a, enter, cf.Return), unbalanced},
		{"throwsLocked", 0, instructions(a, enter, b, enter, a, enter, cf.AconstNull, cf.Athrow), unbalanced},
		{"exitsUnlocked", 0, instructions(a, exit, cf.Return), unbalanced},
		{"exitsTheOther", 0, instructions(a, enter, b, exit, cf.Return), unbalanced},
		{"handOverHand", 0, func(m *cf.MethodBuilder) {
			m.Op(a, enter, b, enter)
			m.Invoke(cf.Invokestatic, "java/lang/System", "gc", "()V")
			m.Op(a, exit, b, exit, cf.Return)
		}, "returns"},
		{"calleeExits", 0, func(m *cf.MethodBuilder) {
			start := m.Here()
			m.Op(a, enter, a, b)
			m.Invoke(cf.Invokestatic, oddClass, "exitsUnlocked", oddDescriptor)
			m.Op(cf.Return)
			m.Catch(start, m.Here(), m.Here(), 0)
			m.Op(a, exit, cf.Return)
		}, "returns"},
		{"givesUpItsLock", cf.AccSynchronized, onClass(exit, cf.Return), unbalanced},
		{"givesUpAndThrows", cf.AccSynchronized, onClass(exit, cf.AconstNull, cf.Athrow), unbalanced},
		{"retakesItsLock", cf.AccSynchronized, onClass(cf.Dup, exit, enter, cf.Return), "returns"},
	}
}

func otherOddities() []oddity {
	size := func(m *cf.MethodBuilder, receiver string) {
		m.Type(cf.New, receiver)
		m.Op(cf.Dup)
		m.Invoke(cf.Invokespecial, receiver, cf.ConstructorName, "()V")
		m.Op(cf.Dup)
		m.Invoke(cf.Invokeinterface, "java/util/Collection", "size", "()I")
		m.Op(cf.Pop, cf.AconstNull)
		m.Invoke(cf.Invokestatic, oddClass, "sizeOfQueue", oddDescriptor)
	}
	return []oddity{
		{"sizeOfQueue", 0, func(m *cf.MethodBuilder) {
			m.Op(cf.Aload0)
			m.Invoke(cf.Invokeinterface, "java/util/Queue", "size", "()I") // which Collection declares
			m.Op(cf.Return)
		}, "java.lang.IncompatibleClassChangeError: Class java.lang.Object does not implement the requested interface java.util.Queue"},
		{"listAsQueue", 0, func(m *cf.MethodBuilder) {
			for _, queue := range []string{"ArrayDeque", "ArrayDeque", "LinkedList", "PriorityQueue", "ArrayList"} {
				size(m, "java/util/"+queue)
			}
			m.Op(cf.Return)
		}, "java.lang.IncompatibleClassChangeError: Class java.util.ArrayList does not implement the requested interface java.util.Queue"},
		{"farSubroutine", 0, func(m *cf.MethodBuilder) {
			m.Raw(byte(cf.JsrW), 0, 0, 0, 6, byte(cf.Return), byte(cf.Astore0), byte(cf.Ret), 0)
		}, "returns"},
		{"largestFrame", 0, func(m *cf.MethodBuilder) {
			m.MaxLocals, m.MaxStack = 65535, 4000
			m.Op(cf.Lconst1, cf.Lconst0)
			m.Local(cf.Lstore, 65533)
			m.Local(cf.Lstore, 300)
			m.Local(cf.Lload, 300)
			m.Local(cf.Lload, 65533)
			m.Op(cf.Ldiv, cf.Return)
		}, "java.lang.ArithmeticException: / by zero"},
	}
}

// writeOddities makes a class whose main calls each method, and prints its outcome and whether it left a monitor held.
func writeOddities(t *testing.T, oddities []oddity) (dir string) {
	class := cf.NewBuilder(oddClass, cf.ObjectName)
	class.Major = cf.Java5 // which needs no stack maps
	main := class.AddMethod(cf.AccPublic|cf.AccStatic, "main", "([Ljava/lang/String;)V", 3, 3)
	for local := range 2 {
		main.Type(cf.New, cf.ObjectName)
		main.Op(cf.Dup)
		main.Invoke(cf.Invokespecial, cf.ObjectName, cf.ConstructorName, "()V")
		main.Local(cf.Astore, local)
	}
	show := func(descriptor string) {
		main.Field(cf.Getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;")
		main.Op(cf.Swap)
		main.Invoke(cf.Invokevirtual, "java/io/PrintStream", "println", "("+descriptor+")V")
	}
	for _, o := range oddities {
		o.body(class.AddMethod(cf.AccStatic|o.access, o.name, oddDescriptor, 4, 2))
		start := main.Here()
		main.Op(cf.Aload0, cf.Aload1)
		main.Invoke(cf.Invokestatic, oddClass, o.name, oddDescriptor)
		main.LdcString("returns")
		main.Catch(start, main.Here(), main.Here(), 0)
		show("Ljava/lang/Object;")
		for local := range 2 {
			main.Local(cf.Aload, local)
			main.Invoke(cf.Invokestatic, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z")
		}
		main.Op(cf.Ior)
		show("Z")
	}
	main.Op(cf.Return)
	data, err := class.Bytes()
	if dir = t.TempDir(); err == nil {
		err = os.WriteFile(filepath.Join(dir, oddClass+".class"), data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOddBytecode(t *testing.T) {
	oddities := append(lockingOddities(), otherOddities()...)
	dir := writeOddities(t, oddities)
	for _, mode := range []string{"-Xint", "-Xcomp", "--stress=gc,stack,deopt,verify"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			got := bromo(t, dir, mode, oddClass)
			lines := strings.Split(got.stdout, "\n")
			if len(lines) <= 2*len(oddities) {
				t.Fatalf("exit status %d:\n%s%s", got.status, got.stdout, got.stderr)
			}
			for i, o := range oddities {
				if outcome, held := lines[2*i], lines[2*i+1]; outcome != o.want || held != "false" {
					t.Errorf("%s: got %s, want %s; a monitor is still held: %s", o.name, outcome, o.want, held)
				}
			}
		})
	}
}

func TestInterpretedLocalsKeepTheirObjects(t *testing.T) {
	dir := t.TempDir()
	const source = `void main() {
		Object kept = new Object();
		var weak = new java.lang.ref.WeakReference<>(kept);
		System.gc();
		IO.println(weak.get() != null);
		kept = null;
		System.gc();
		IO.println(weak.get() != null);
	}`
	if err := os.WriteFile(filepath.Join(dir, "Kept.java"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := bromo(t, dir, "Kept.java"); got.stdout != "true\nfalse\n" {
		t.Errorf("got %+v", got)
	}
}

func TestMethodsThatChangedKindFailAsOnHotSpot(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, source := range []string{"testdata/faults/Stale.java", "testdata/faults/changed/Base.java"} {
		mustRun(t, dir, "compile", "-d", ".", inRepo(t, source)[0])
	}
	const nowStatic = "java.lang.IncompatibleClassChangeError: Expecting non-static method 'void Base.becomesStatic()', from null\n"
	const want = nowStatic + nowStatic + "java.lang.IncompatibleClassChangeError: Expected static method 'void Base.wasStatic()', from null\n"
	if got := bromo(t, dir, "Stale"); got.stdout != want {
		t.Errorf("got %s%s", got.stdout, got.stderr)
	}
}
