package guess

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classpath"
)

const root = "sun/tools/jar/Main"

// jarTool passes the JDK's jar tool off as a program, with each of its class files as edit returns it.
func jarTool(t *testing.T, edit func(name string, data []byte) []byte) Finder {
	t.Helper()
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	image, err := jdk.OpenLibrary()
	if err != nil {
		t.Fatal(err)
	}
	return func(name string) account.Class {
		if data, err := image.Resource("jdk.jartool", name+".class"); err == nil {
			return account.Class{Origin: account.FromBytes, Loader: account.ApplicationLoader, Name: name, Bytes: edit(name, data)}
		}
		data, _ := image.Resource("java.base", name+".class")
		return account.Class{Origin: account.FromJDK, Name: name, Module: "java.base", Bytes: data}
	}
}

func TestCallsAreFollowedFromMain(t *testing.T) {
	guessed := Account([]string{root, "no/Such"}, jarTool(t, func(_ string, data []byte) []byte { return data }))
	told, err := account.Decode(guessed.Append(nil))
	if err != nil {
		t.Fatal(err)
	}
	var methods []string
	for _, m := range told.Methods {
		methods = append(methods, told.Classes[m.Class].Name+"."+m.Name)
		if (m.Heat == account.Warm) == (m.Name == "<clinit>") || told.Classes[m.Class].Origin != account.FromBytes {
			t.Errorf("%s has heat %d", methods[len(methods)-1], m.Heat)
		}
	}
	last := -1
	for _, name := range []string{root + ".main", root + ".run", root + ".parseArgs", "sun/tools/jar/GNUStyleOptions.parseOptions"} {
		at := slices.Index(methods, name)
		if at <= last {
			t.Errorf("%s is at %d, and its caller at %d", name, at, last)
		}
		last = at
	}
	if !slices.Contains(methods, "sun/tools/jar/GNUStyleOptions$1.process") {
		t.Error("a virtual call was not followed")
	}
	isInitiated := func(c account.Class) bool {
		return c.Name == "java/util/zip/ZipFile" && slices.Contains(c.Initiators, account.ApplicationLoader)
	}
	if !slices.ContainsFunc(told.Classes, isInitiated) || !slices.ContainsFunc(told.Classes, func(c account.Class) bool { return c.Origin == account.AdapterOf }) {
		t.Error("a class of the JDK or an invokedynamic site is missing")
	}
}

func TestDamagedClassesAreSurvived(t *testing.T) {
	var at int
	find := jarTool(t, func(name string, data []byte) []byte {
		if name != root {
			return nil
		}
		data = bytes.Clone(data)
		data[at%len(data)] ^= 0xff
		return data
	})
	for ; at < 60_000; at += 1499 {
		if _, err := account.Decode(Account([]string{root}, find).Append(nil)); err != nil {
			t.Errorf("with byte %d flipped: %v", at, err)
		}
	}
}
