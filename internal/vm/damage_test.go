package vm

import (
	"bytes"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
)

func TestSoundJDKHasNoDamage(t *testing.T) {
	thread := newTestThread(t)
	for _, name := range []string{"java/util/concurrent/ConcurrentHashMap", "java/lang/System", "java/lang/invoke/MethodHandles"} {
		must(thread.BootClass(name))
	}
	if err := thread.VM.FindDamage(); err != nil {
		t.Error(err)
	}
}

// oneClassImage stands in for the image once the classes that the VM needs are loaded.
type oneClassImage struct {
	Library
	class []byte
}

func (l oneClassImage) Image() []byte { return l.class }
func (l oneClassImage) BootClass(module, _ string) ([]byte, string, error) {
	return l.class, module, nil
}

func TestDamageIsExplainedInsteadOfAPanic(t *testing.T) {
	b := classfile.NewBuilder("java/lang/Broken", "java/lang/Object")
	b.AddMethod(classfile.AccStatic, "f", "()V", 1, 0).Op(classfile.Pop, classfile.Return)
	badCode := must(b.Bytes())
	for problem, class := range map[string][]byte{
		"Operand stack underflow": badCode,
		"Truncated class file":    bytes.Clone(badCode[:len(badCode)-5]),
	} {
		thread := newTestThread(t)
		vm := thread.VM
		for _, c := range vm.Classes() {
			c.Flags &^= InImage
		}
		vm.Library = oneClassImage{vm.Library, class}
		_, _ = thread.BootClass("java/lang/Broken") // only one of the two can be loaded
		go thread.Guard(func() { panic("index out of range") })
		want := "the JDK is damaged, so install it again: class java.lang.Broken in its lib/modules: " + problem
		if status, err := vm.Wait(); status != 1 || err == nil || err.Error() != want {
			t.Errorf("got status %d and %v, want 1 and %s", status, err, want)
		}
	}
}
