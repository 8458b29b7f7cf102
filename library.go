package bromo

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// libraryMethod is a method of the JDK that conversions call.
type libraryMethod uint8

const (
	// valueOf plus a Kind is the method that boxes it.
	valueOf          libraryMethod = 0
	throwableMessage               = libraryMethod(classfile.Reference) + iota
	throwableCause
	collectionAdd
	collectionToArray
	mapPut
	mapSize
	mapEntries
	entryKey
	entryValue
	streamRead
	streamWrite
	numLibraryMethods
)

const (
	inputStream  = "java/io/InputStream"
	outputStream = "java/io/OutputStream"
)

func (id libraryMethod) spell() (class, name, descriptor string) {
	const object = "Ljava/lang/Object;"
	switch id {
	case throwableMessage:
		return "java/lang/Throwable", "getMessage", "()Ljava/lang/String;"
	case throwableCause:
		return "java/lang/Throwable", "getCause", "()Ljava/lang/Throwable;"
	case collectionAdd:
		return "java/util/Collection", "add", "(" + object + ")Z"
	case collectionToArray:
		return "java/util/Collection", "toArray", "()[" + object
	case mapPut:
		return "java/util/Map", "put", "(" + object + object + ")" + object
	case mapSize:
		return "java/util/Map", "size", "()I"
	case mapEntries:
		return "java/util/Map", "entrySet", "()Ljava/util/Set;"
	case entryKey:
		return "java/util/Map$Entry", "getKey", "()" + object
	case entryValue:
		return "java/util/Map$Entry", "getValue", "()" + object
	case streamRead:
		return inputStream, "read", "([BII)I"
	case streamWrite:
		return outputStream, "write", "([BII)V"
	}
	kind := classfile.Kind(id - valueOf)
	return vm.BoxName(kind), "valueOf", "(" + kind.Descriptor() + ")L" + vm.BoxName(kind) + ";"
}

// libraryMethod moves no objects.
func (t *thread) libraryMethod(id libraryMethod) (m *vm.Method, err error) {
	known := &t.owner.libraryMethods[id]
	if m = known.Load(); m == nil {
		m, err = t.BootMethod(id.spell())
		known.Store(m)
	}
	return m, err
}

// hasMethod reports whether an object is of the class that declares a method. Objects do not move.
func (t *thread) hasMethod(obj vm.Value, id libraryMethod) bool {
	m, err := t.libraryMethod(id)
	return err == nil && m.Class.IsInstance(obj.Ref())
}

// callLibrary calls an instance method, or a static one that takes no references.
func (t *thread) callLibrary(id libraryMethod, args ...vm.Value) (vm.Value, error) {
	m, err := t.libraryMethod(id)
	if err == nil && m.IsStatic() {
		err = t.Initialize(m.Class)
	} else if err == nil {
		m, err = t.Select(m, args[0].Ref())
	}
	if err != nil {
		return 0, err
	}
	base := len(t.values)
	t.values = append(t.values, args...)
	return t.Invoke(m, t.popValues(base))
}
