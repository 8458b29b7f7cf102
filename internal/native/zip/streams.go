package zip

import (
	"sync"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
	"github.com/bromo-vm/bromo/internal/zlib"
)

// stream is what Inflater and Deflater have in common.
type stream interface {
	Adler() uint32
	Reset()
	SetDictionary([]byte) error
}

// operand reads the bytes that start at argument i, and returns the index of the next argument.
type operand func(t *vm.Thread, a vm.Args, i int) (data []byte, next int, err error)

func array(t *vm.Thread, a vm.Args, i int) ([]byte, int, error) {
	data, err := glue.Range(t, a, i)
	return data, i + 3, err
}

func buffer(_ *vm.Thread, a vm.Args, i int) ([]byte, int, error) {
	return posix.Buffer(a, i), i + 2, nil
}

// step inflates or deflates once. rest is the index of the argument after dst.
type step[S stream] func(t *vm.Thread, a vm.Args, z S, dst, src []byte, rest int) (vm.Value, error)

// withStream makes a native method whose argument i is the number of a stream.
func withStream[S stream](h *host.Host, i int, method func(*vm.Thread, vm.Args, S) (vm.Value, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		z, ok := host.Kept[S](h, a.Long(i))
		if !ok {
			return 0, vm.Errorf(vm.InternalError, "the zlib stream has ended")
		}
		return method(t, a, z)
	}
}

// streamNatives returns the methods of either class but init. verb starts the names of its steps. Streams that have ended
// go to spares, since making one costs more than a small message does.
func streamNatives[S stream](h *host.Host, verb string, run step[S], spares *sync.Pool) vm.Natives {
	stepping := func(input, output operand) vm.NativeFunc {
		return withStream(h, 1, func(t *vm.Thread, a vm.Args, z S) (vm.Value, error) {
			src, next, err := input(t, a, 2)
			if err != nil {
				return 0, err
			}
			dst, next, err := output(t, a, next)
			if err != nil {
				return 0, err
			}
			return run(t, a, z, dst, src, next)
		})
	}
	setDictionary := func(input operand) vm.NativeFunc {
		return withStream(h, 0, func(t *vm.Thread, a vm.Args, z S) (vm.Value, error) {
			dictionary, _, err := input(t, a, 1)
			if err == nil && z.SetDictionary(dictionary) != nil {
				err = illegalArgument()
			}
			return 0, err
		})
	}
	return vm.Natives{
		verb + "BytesBytes":   stepping(array, array),
		verb + "BytesBuffer":  stepping(array, buffer),
		verb + "BufferBytes":  stepping(buffer, array),
		verb + "BufferBuffer": stepping(buffer, buffer),
		"setDictionary":       setDictionary(array),
		"setDictionaryBuffer": setDictionary(buffer),
		"getAdler":            withStream(h, 0, func(_ *vm.Thread, _ vm.Args, z S) (vm.Value, error) { return vm.Int(z.Adler()), nil }),
		"reset": withStream(h, 0, func(_ *vm.Thread, _ vm.Args, z S) (vm.Value, error) {
			z.Reset()
			return 0, nil
		}),
		"end": withStream(h, 0, func(_ *vm.Thread, a vm.Args, z S) (vm.Value, error) {
			h.Drop(a.Long(0))
			spares.Put(z)
			return 0, nil
		}),
	}
}

func illegalArgument() error { return &vm.Exception{Class: vm.IllegalArgumentException} }

// pack lays out the result of a step. An Inflater is stalled while it needs a dictionary,
// and a Deflater while its new parameters have not taken effect.
//
//	    63        62     61      31 30    0
//	| stalled | finished | written | read |
func pack(p zlib.Progress, stalled bool) vm.Value {
	return vm.Bool(stalled)<<63 | vm.Bool(p.Finished)<<62 | vm.Long(p.Written)<<31 | vm.Long(p.Read)
}

func inflater(h *host.Host) vm.Natives {
	spares := &sync.Pool{New: func() any { return new(zlib.Inflater) }}
	natives := streamNatives(h, "inflate", inflate, spares)
	natives["initIDs"] = glue.Nothing
	natives["init"] = func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
		z := spares.Get().(*zlib.Inflater)
		z.Renew(a.Bool(0))
		return vm.Long(h.Keep(z)), nil
	}
	return natives
}

func inflate(t *vm.Thread, a vm.Args, z *zlib.Inflater, dst, src []byte, _ int) (vm.Value, error) {
	p, err := z.Inflate(dst, src)
	if err != nil {
		*vm.FieldOf[int32](t.VM, a.Ref(0), "inputConsumed") = int32(p.Read)
		*vm.FieldOf[int32](t.VM, a.Ref(0), "outputConsumed") = int32(p.Written)
		return 0, vm.Errorf("java/util/zip/DataFormatException", "%v", err)
	}
	return pack(p, p.NeedsDictionary), nil
}

func deflater(h *host.Host) vm.Natives {
	spares := &sync.Pool{New: func() any { return new(zlib.Deflater) }}
	natives := streamNatives(h, "deflate", deflate, spares)
	natives["init"] = func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
		z := spares.Get().(*zlib.Deflater)
		if z.Renew(int(a.Int(0)), zlib.Strategy(a.Int(1)), a.Bool(2)) != nil {
			return 0, illegalArgument()
		}
		return vm.Long(h.Keep(z)), nil
	}
	return natives
}

func deflate(_ *vm.Thread, a vm.Args, z *zlib.Deflater, dst, src []byte, rest int) (vm.Value, error) {
	flush, params := zlib.Flush(a.Int(rest)), a.Int(rest+1)
	if params&1 == 0 {
		return pack(z.Deflate(dst, src, flush), false), nil
	}
	p, done, err := z.SetParams(dst, src, int(params>>3), zlib.Strategy(params>>1&3))
	return pack(p, !done), err
}
