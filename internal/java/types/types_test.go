package types

import (
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

func newUniverse(t *testing.T) *Universe {
	t.Helper()
	return NewUniverse(modules.New(modules.Config{System: modules.Image{Image: jdktest.Image(t)}}))
}

// parse reads a signature in which "~" stands for "Ljava/lang/" and "#" for "Ljava/util/".
func parse(u *Universe, signature string) Type {
	in := signatureReader{rest: strings.NewReplacer("~", "Ljava/lang/", "#", "Ljava/util/").Replace(signature), class: u.Object.Class()}
	return in.typ()
}

func TestConversions(t *testing.T) {
	u := newUniverse(t)
	for _, test := range []struct{ from, to, want string }{
		{"B", "S", "subtype"},
		{"C", "S", "cast"},
		{"Z", "I", "none"},
		{"I", "~Number;", "loose"},
		{"I", "~Long;", "none"},
		{"~Integer;", "D", "loose"},
		{"~Object;", "I", "cast"},
		{"[I", "~Cloneable;", "subtype"},
		{"[I", "[J", "none"},
		{"[~String;", "[~Comparable<*>;", "subtype"},
		{"#ArrayList<~Integer;>;", "#Collection<+~Number;>;", "subtype"},
		{"#ArrayList<~Integer;>;", "#Collection<~Number;>;", "none"},
		{"#List<-~Number;>;", "#List<-~Integer;>;", "subtype"},
		{"#List<+~Number;>;", "#ArrayList<~Integer;>;", "cast"},
		{"#List<+~Number;>;", "#List<~String;>;", "none"},
		{"#ArrayList;", "#List<~String;>;", "strict"},
		{"~String;", "~Runnable;", "none"},
		{"~Number;", "~Runnable;", "cast"},
	} {
		from, to, got := parse(u, test.from), parse(u, test.to), "none"
		switch {
		case u.IsSubtype(from, to):
			got = "subtype"
		case u.IsStrict(from, to):
			got = "strict"
		case u.IsLoose(from, to):
			got = "loose"
		case u.IsCastable(from, to):
			got = "cast"
		}
		if got != test.want {
			t.Errorf("%s to %s: got %s, want %s", from, to, got, test.want)
		}
	}
}

func TestLub(t *testing.T) {
	u := newUniverse(t)
	for _, test := range []struct{ a, b, want string }{
		{"#List<~Integer;>;", "#Set<~Integer;>;", "Collection<Integer>"},
		{"#List<~Error;>;", "#List<~Exception;>;", "List<? extends Throwable>"},
		{"#List;", "#List<~Error;>;", "List"},
		{"[~Error;", "[~Exception;", "Throwable[]"},
		{"[I", "[J", "Serializable,Cloneable"},
		{"~Integer;", "~Long;", "Number,Comparable<? extends INT#1>,Constable,ConstantDesc"},
	} {
		if got := Sprintf("%s", Components(u.Lub(parse(u, test.a), parse(u, test.b)))); got != test.want {
			t.Errorf("lub(%s, %s) = %s, want %s", test.a, test.b, got, test.want)
		}
	}
}

// What is read from a class file must be written back as it was.
func TestSignaturesRoundTrip(t *testing.T) {
	u := newUniverse(t)
	for _, name := range []string{"java/util/stream/Collectors", "java/util/Collections", "java/util/Optional", "java/lang/Enum",
		"java/util/concurrent/CompletableFuture", "java/util/HashMap$KeyIterator"} {
		c := u.Class(name)
		if got, want := c.Signature(), c.file.Signature(c.file.Attributes); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		for _, m := range c.Methods() {
			if m.IsConstructor() {
				continue
			}
			if member := c.file.Method(m.Name, m.Descriptor()); member == nil {
				t.Errorf("%s has no method %s%s", name, m.Name, m.Descriptor())
			} else if want := c.file.Signature(member.Attributes); m.Signature() != want {
				t.Errorf("%s.%s: got %s, want %s", name, m.Name, m.Signature(), want)
			}
		}
	}
}

func TestUndo(t *testing.T) {
	u := newUniverse(t)
	solver := NewSolver(u)
	vars, _ := solver.Fresh(u.Class("java/util/List").TypeParams, Subst{})
	mark := solver.Mark()
	if !u.IsSubtype(u.String, vars[0]) || u.IsSubtype(vars[0], u.Throwable) {
		t.Fatal("String <: α <: Throwable must be a contradiction")
	}
	solver.Undo(mark)
	if v := vars[0].(*InferenceVar); !u.IsSubtype(v, u.Throwable) || !solver.Resolve(v) || v.Inst != u.Throwable {
		t.Errorf("α = %v, want Throwable", v.Inst)
	}
}
