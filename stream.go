package bromo

import (
	"context"
	"io"
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// newStream makes an InputStream of an io.Reader, or an OutputStream of an io.Writer. Closing it leaves that open.
func (t *thread) newStream(value any, class string) (heap.Ref, error) {
	var peer any
	methods := sourceMethods
	if class == inputStream {
		peer = guest.NewSource(value.(io.Reader))
	} else {
		peer, methods = guest.NewSink(value.(io.Writer)), sinkMethods
	}
	s, err := t.standInFor(class, methods)
	if err != nil {
		return 0, err
	}
	return t.newStandIn(s, peer)
}

func sourceMethods() []standInMethod {
	return []standInMethod{
		streamMethod("read", "()I", (*guest.Source).ReadOne),
		streamMethod("read", "([BII)I", (*guest.Source).ReadRange),
		streamMethod("available", "()I", (*guest.Source).Available),
	}
}

func sinkMethods() []standInMethod {
	return []standInMethod{
		streamMethod("write", "(I)V", (*guest.Sink).WriteOne),
		streamMethod("write", "([BII)V", (*guest.Sink).WriteRange),
		streamMethod("flush", "()V", (*guest.Sink).Flush),
		streamMethod("close", "()V", (*guest.Sink).Flush),
	}
}

func streamMethod[S any](name, descriptor string, body func(S, *guest.Thread, vm.Args) (vm.Value, error)) standInMethod {
	return standInMethod{name, descriptor, func(t *thread, peer any, a vm.Args) (vm.Value, error) {
		result, err := body(peer.(S), t.Thread, a)
		if failure, ok := err.(*guest.StreamError); ok {
			err = t.throw(failure.Err, ioException)
		}
		return result, err
	}}
}

// streamToGo returns a value of an interface type that an InputStream or OutputStream can have, or else nil.
func (t *thread) streamToGo(obj heap.Ref, typ reflect.Type) (any, error) {
	switch {
	case t.hasMethod(vm.Object(obj), streamRead) && reflect.TypeFor[io.ReadCloser]().Implements(typ):
		object, err := t.newObject(obj)
		return javaReader{javaStream{object}}, err
	case t.hasMethod(vm.Object(obj), streamWrite) && reflect.TypeFor[io.WriteCloser]().Implements(typ):
		object, err := t.newObject(obj)
		return javaWriter{javaStream{object}}, err
	}
	return nil, nil
}

// largestTransfer bounds the array that one call of a Java stream gets.
const largestTransfer = 64 << 10

type javaStream struct{ object *Object }

func (s javaStream) Close() error {
	_, err := Call[Void](context.Background(), s.object, "close")
	return err
}

// transfer calls read or write with a new array, which before and after see.
func (s javaStream) transfer(method libraryMethod, size int, before func([]byte), after func([]byte, int)) error {
	return s.object.owner.run(context.Background(), func(t *thread) error {
		array, err := t.Holding(t.NewPrimitiveArray(classfile.Byte, size))
		if err != nil {
			return err
		}
		before(t.bytesOfArray(array.Ref()))
		count, err := t.callLibrary(method, vm.Object(s.object.root.Ref()), array.Value(), vm.Int(0), vm.Int(size))
		if err == nil {
			after(t.bytesOfArray(array.Ref()), int(count.Int()))
		}
		return err
	})
}

type javaReader struct{ javaStream }

func (r javaReader) Read(into []byte) (n int, err error) {
	ended := false
	err = r.transfer(streamRead, min(len(into), largestTransfer), func([]byte) {}, func(array []byte, count int) {
		n, ended = copy(into, array[:min(max(count, 0), len(array))]), count < 0
	})
	if ended {
		return 0, io.EOF
	}
	return n, err
}

type javaWriter struct{ javaStream }

func (w javaWriter) Write(from []byte) (n int, err error) {
	for n < len(from) && err == nil {
		err = w.transfer(streamWrite, min(len(from)-n, largestTransfer), func(array []byte) { copy(array, from[n:]) }, func(array []byte, _ int) { n += len(array) })
	}
	return n, err
}
