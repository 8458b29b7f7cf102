package bromo_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/bromo-vm/bromo"
)

func roundTrip[T any](t *testing.T, value T) {
	t.Helper()
	gives(t, value, class("Subject"), "same", value)
}

func TestValuesComeBackTheSame(t *testing.T) {
	type (
		celsius float64
		label   string
		tree    []tree
	)
	for _, value := range []any{nil, true, int8(-1), uint16(65535), int16(-2), int32(math.MinInt32), int64(math.MaxInt64), float32(0.1), math.Inf(-1), []byte{0, 255}, []byte{}} {
		roundTrip(t, value)
	}
	for _, text := range []string{"", "plain", "a\x00b", "é", "€", "😀\uFFFD", strings.Repeat("x", 100) + "ÿĀ"} {
		roundTrip(t, text)
	}
	roundTrip(t, byte(200))
	roundTrip(t, uint64(math.MaxInt64))
	roundTrip(t, celsius(1.5))
	roundTrip(t, new("pointed at"))
	roundTrip(t, []*int{new(1), nil})
	roundTrip(t, [2]label{"a", "b"})
	roundTrip(t, [2]byte{1, 200})
	roundTrip(t, tree{{}, {{}}})
	roundTrip(t, map[string][]float64{"a": {1, 2}, "b": {}})
	roundTrip(t, map[int]map[bool]any{1 << 40: {true: "x", false: nil}})
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"\u007f\u0080\u00ff", "1234567\u0100", "\u07ff\u0800\uffff", "12345\U00010000\U0010ffff", "\xed\xa0\x80", "\xc0\x80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			fails(t, failure(class("Subject").Call(ctx, "same", text)), bromo.ErrConversion, "UTF-8")
			return
		}
		roundTrip(t, text)
		decoded := must(class("java.lang.String").New(ctx, []byte(text), "UTF-8"))
		gives(t, true, decoded, "equals", text)
	})
}

func TestValuesTakeTheTypesThatJavaDeclares(t *testing.T) {
	subject := class("Subject")
	gives(t, "[97, 233, 0]", subject, "units", "aé\x00")
	gives(t, "[8364, 55357, 56832]", subject, "units", "€😀")
	gives(t, 6, subject, "sum", []int{1, 2, 3})
	gives(t, 0, subject, "sum", []int(nil))
	gives(t, "{a=[2, 1], b=[]} java.lang.Short", subject, "nested", map[string][]int{"b": nil, "a": {2, 1}})
	gives(t, "[[1], [2, 3]]", subject, "grid", [][]int64{{1}, {2, 3}})
	gives(t, 200, subject, "asInt", byte(200))
	gives(t, -128, subject, "asByte", -128)
	gives(t, 'é', subject, "asChar", 'é')
	gives(t, float32(0.1), subject, "asFloat", 0.1)
	gives(t, 3.0, subject, "asDouble", 3)
	gives[any](t, int64(1), subject, "asBox", 1)
	gives(t, (*int64)(nil), subject, "asBox", nil)
	gives(t, "java.util.ArrayList", subject, "classOf", []int{1})
	gives(t, "[B", subject, "classOf", []byte{1})
	gives(t, "java.lang.Class", subject, "classOf", subject)

	type wrapper struct{ *bromo.Object }
	object := must(subject.New(ctx))
	back := must(bromo.Call[[]wrapper](ctx, subject, "same", []wrapper{{object}, {}}))
	if !must(back[0].Same(ctx, object)) || back[1].Object != nil || !must(subject.IsInstance(ctx, back[0].Object)) {
		t.Errorf("got %v", back)
	}
	gives(t, 3, must(bromo.Call[*bromo.Class](ctx, object, "getClass")), "add", 1, 2)
	gives(t, "api.Subject", must(bromo.As[*bromo.Object](ctx, must(object.Class(ctx)))), "getName")
}

func TestValuesThatDoNotFit(t *testing.T) {
	subject := class("Subject")
	type list []list
	loop := []any{nil}
	loop[0] = loop
	for words, err := range map[string]error{
		"the int 128 to byte, as argument 1": failure(subject.Call(ctx, "asByte", 128)),
		"the int -1 to char":                 failure(subject.Call(ctx, "asChar", -1)),
		"2147483648 to int":                  failure(subject.Call(ctx, "asInt", 1<<31)),
		"18446744073709551615":               failure(subject.Call(ctx, "same", uint64(math.MaxUint64))),
		"1e+300 to float":                    failure(subject.Call(ctx, "asFloat", 1e300)),
		"9007199254740993 to double":         failure(subject.Call(ctx, "asDouble", 1<<53+1)),
		"null to int":                        failure(subject.Call(ctx, "asInt", (*int)(nil))),
		"UTF-8":                              failure(subject.Call(ctx, "same", "\xff")),
		"string to java.lang.Long":           failure(subject.Call(ctx, "sum", []any{"x"})),
		"chan int":                           failure(subject.Call(ctx, "same", []any{make(chan int)})),
		"[]interface {} that is nested":      failure(subject.Call(ctx, "same", loop)),
		"equal in Java":                      failure(subject.Call(ctx, "same", map[any]bool{1: true, int32(1): false})),

		"the int 300 to int8":      failure(bromo.Call[int8](ctx, subject, "asInt", 300)),
		"the int -1 to uint":       failure(bromo.Call[uint](ctx, subject, "asInt", -1)),
		"the double 1.5 to int":    failure(bromo.Call[int](ctx, subject, "asDouble", 1.5)),
		"the int 1 to string":      failure(bromo.Call[string](ctx, subject, "asInt", 1)),
		"null to string":           failure(bromo.Call[string](ctx, subject, "same", nil)),
		"void to int":              failure(bromo.Call[int](ctx, class("java.lang.Thread"), "yield")),
		"surrogate":                failure(subject.Call(ctx, "halfPair")),
		"3 elements to [2]int":     failure(bromo.Call[[2]int](ctx, subject, "same", []int{1, 2, 3})),
		"object that is nested":    failure(bromo.Call[list](ctx, subject, "holdingItself")),
		"two of its keys":          failure(bromo.Call[map[int]string](ctx, subject, "twoOnes")),
		"java.lang.String to bool": failure(bromo.Call[bool](ctx, subject, "same", "true")),
	} {
		fails(t, err, bromo.ErrConversion, words)
	}
}

func TestWhatJavaWritesIsCopiedBack(t *testing.T) {
	arrays := class("java.util.Arrays")
	exact, wide := []int32{3, 1, 2}, []int{3, 1, 2}
	must(arrays.Call(ctx, "sort", exact))
	must(arrays.Call(ctx, "sort", wide))
	if !slices.IsSorted(exact) || !slices.IsSorted(wide) {
		t.Errorf("got %v and %v", exact, wide)
	}
	fails(t, failure(arrays.Call(ctx, "fill([JJ)", []int8{1}, 1000)), bromo.ErrConversion, "Java has written")

	asObject, array, unsigned := make([]byte, 2), [2]int32{2, 1}, []uint{2, 1}
	must(class("java.lang.System").Call(ctx, "arraycopy", []byte{1, 2}, 0, asObject, 0, 2))
	must(arrays.Call(ctx, "sort", &array))
	must(arrays.Call(ctx, "sort", unsigned))
	if got := fmt.Sprintf("%v %v %v", asObject, array, unsigned); got != "[1 2] [1 2] [1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestASliceCanBeBothWrittenAndRead(t *testing.T) {
	both := []int{1, 2, 3}
	if must(class("Subject").Call(ctx, "negate", both[1:], both)); !slices.Equal(both, []int{1, -1, -2}) {
		t.Errorf("got %v", both)
	}
}

func TestLargeIntegersChooseLongs(t *testing.T) {
	arrays := class("java.util.Arrays")
	gives(t, "[1, 1099511627776]", arrays, "toString", []int{1, 1 << 40})
	gives(t, "[2147483648]", arrays, "toString", []uint32{1 << 31})
	gives(t, 1<<40, class("java.lang.Math"), "abs", new(-1<<40))
	gives(t, "int[]", class("Overloads"), "pick", []int{math.MinInt32, math.MaxInt32})
	gives(t, []int{math.MinInt32, math.MaxInt32}, arrays, "copyOf([II)", []int{math.MinInt32, math.MaxInt32}, 2)
	fails(t, failure(arrays.Call(ctx, "toString([I)", []int{1, 1 << 40})), bromo.ErrConversion, "1099511627776 to int")
}

func TestElementsConvertWithoutAllocating(t *testing.T) {
	subject, numbers := class("Subject"), make([]int, 1000)
	if n := testing.AllocsPerRun(10, func() { must(bromo.Call[[]int](ctx, subject, "same", numbers)) }); n > 100 {
		t.Errorf("%d elements took %v allocations", len(numbers), n)
	}
}

func TestStreams(t *testing.T) {
	streams, text := class("Streams"), strings.Repeat("0123456789", 20000)
	for _, in := range []io.Reader{strings.NewReader(text), iotest.DataErrReader(iotest.HalfReader(strings.NewReader(text)))} {
		var out bytes.Buffer
		if n := must(bromo.Call[int](t.Context(), streams, "copy", in, bufio.NewWriter(&out))); n != len(text) || out.String() != text {
			t.Errorf("copied %d bytes, and %d arrived", n, out.Len())
		}
	}
	broken := errors.New("broken")
	err := failure(streams.Call(ctx, "copy", iotest.ErrReader(broken), io.Discard))
	fails(t, thrown(t, err, "java.io.IOException"), broken, "broken")

	in := must(class("java.io.ByteArrayInputStream").New(ctx, []byte(text)))
	out := must(class("java.io.ByteArrayOutputStream").New(ctx))
	writer := must(bromo.As[io.WriteCloser](ctx, out))
	must(writer.Write(must(io.ReadAll(must(bromo.As[io.Reader](ctx, in))))))
	check(writer.Close())
	gives(t, text, out, "toString")
}
