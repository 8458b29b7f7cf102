package account

import (
	"errors"
	"reflect"
	"testing"
)

func sample() *Account {
	return &Account{
		Classes: []Class{
			{Origin: FromJDK, Name: "java/lang/Object", Module: "java.base", Strings: []uint32{4, 9}, Initiators: []Loader{ApplicationLoader, 7}},
			{Origin: FromBytes, Loader: 7, Name: "odd \"name\"\n\xc0\x80", Bytes: []byte("\xca\xfe \n"), Reentered: true, Tested: []ClassIndex{2}},
			{Origin: ArrayOf, Loader: 7, Of: 1, Dispatched: []MethodIndex{1}},
			{Origin: AdapterOf, Loader: 7, Of: 1, Site: Site{"run", "()V", 12}},
			{Origin: Primitive, Name: "int"},
		},
		Methods: []Method{
			{Class: 1, Name: "run", Descriptor: "()V", Length: 20, Heat: Hot, Ticks: 9000, Traps: []Trap{{3, 4}}, Profile: Profile{
				Counts:  []Counts{{BCI: 5, Kind: 3, Values: []uint32{0, 1<<32 - 1}}},
				Classes: []Classes{{BCI: 9, Nulls: 2, Rows: []Row{{3, 40}}}},
				Callees: []Callee{{BCI: 9, Method: 1, Profile: Profile{Counts: []Counts{{Values: []uint32{40}}}}}},
			}},
			{Class: 0, Name: "", Descriptor: "()I"},
		},
	}
}

func TestRoundTrip(t *testing.T) {
	got, err := Decode(sample().Append(nil))
	if err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTruncationIsNoticed(t *testing.T) {
	text := sample().Append(nil)
	for n := range text {
		if _, err := Decode(text[:n]); !errors.Is(err, ErrMalformed) {
			t.Fatalf("%d of %d bytes: %v", n, len(text), err)
		}
	}
}

func TestIndicesAreChecked(t *testing.T) {
	for name, spoil := range map[string]func(*Account){
		"class":         func(a *Account) { a.Methods[0].Class = 5 },
		"method":        func(a *Account) { a.Classes[2].Dispatched[0] = 2 },
		"later element": func(a *Account) { a.Classes[2].Of = 2 },
	} {
		a := sample()
		spoil(a)
		if _, err := Decode(a.Append(nil)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample().Append(nil))
	f.Fuzz(func(t *testing.T, text []byte) {
		a, err := Decode(text)
		if err != nil {
			return
		}
		if again, err := Decode(a.Append(nil)); err != nil || !reflect.DeepEqual(a, again) {
			t.Errorf("%+v came back as %+v, %v", a, again, err)
		}
	})
}
