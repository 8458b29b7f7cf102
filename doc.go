// Package bromo runs Java inside a Go program, with no cgo and no second process.
//
//	vm, err := bromo.New(ctx, bromo.Config{ClassPath: []string{"lib/*"}})
//	...
//	defer vm.Close()
//	integer, err := vm.Class(ctx, "java.lang.Integer")
//	...
//	hex, err := bromo.Call[string](ctx, integer, "toHexString", 255)
//
// It needs the class library of a JDK 25, and never downloads one. It is not a sandbox: Java code can do all that the
// process can, and crash it. Run only code that you trust.
//
// # Calls
//
// [Class.New], [Class.Call], [Object.Call] and [Call] choose among overloads as Java does, on each call. [Func0] to
// [Func4] choose once, and return an ordinary Go function. [Class.Method] and [Invoke] do that for any number of
// parameters, by descriptor. Any goroutine may call, and all types here are safe for concurrent use.
//
// When a call's context ends, its Java thread is interrupted. If the call goes on for 50 ms more, an Error is thrown in it
// until it has unwound. The call then returns the context's error. The VM takes more calls, but objects that the call was
// changing may be left half changed.
//
// # Values
//
//	Go                        Java
//	bool                      boolean
//	int8, uint8               byte
//	int16                     short
//	uint16                    char
//	int32                     int
//	int64                     long
//	other integers            int if the value fits, or else long
//	float32, float64          float, double
//	string                    String
//	slice, array              array or Collection
//	map                       Map
//	io.Reader, io.Writer      InputStream, OutputStream
//	func, Methods             an interface that they implement
//	*Object, *Class           the object, the java.lang.Class
//	nil                       null
//	*T                        what T is, or null
//
// Numbers also convert to and from boxes and the other kinds of number. A value that does not fit gives an error that
// wraps [ErrConversion]. Strings, slices and maps are copied. What a method writes into an array of primitives that it was
// given is copied back.
//
// A result of type any is nil, a bool, a number, a string or a []byte, or else an [*Object].
//
// # Errors
//
// What Java throws is an [*Exception]. After [VM.Close] or System.exit, calls fail with an error that wraps [ErrClosed].
package bromo
