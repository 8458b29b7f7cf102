package bundle

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/fstest"
)

func sampleFiles(t testing.TB) []byte {
	files := tree{}
	for _, name := range []string{"a", "a.b/c", "b/c/d", "b/c.txt", "b/-", "$", "b/empty"} {
		files.add(name, treeFile{data: []byte("content of " + name)})
	}
	files.add("b/empty", treeFile{kind: folderKind})
	var section bytes.Buffer
	if err := files.write(&section); err != nil {
		t.Fatal(err)
	}
	return section.Bytes()
}

// sampleLibrary returns a library and its section.
func sampleLibrary(t testing.TB) (data, section []byte) {
	t.Helper()
	data = make([]byte, 5000)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range data {
		data[i] = 'a' + byte(random.IntN(4))
	}
	draft := libraryDraft{blocks: make([]run, 3)}
	draft.plain.add(data[:100])
	for i, piece := range [][]byte{data[100:1000], data[1000:1001], data[1001:]} {
		draft.blocks[i].add(piece)
	}
	var written bytes.Buffer
	if err := draft.write(&written); err != nil {
		t.Fatal(err)
	}
	return data, written.Bytes()
}

func TestFilesAreAFileSystem(t *testing.T) {
	files, err := readFiles(sampleFiles(t))
	if err == nil {
		err = fstest.TestFS(files, "a", "a.b/c", "b/c/d", "b/c.txt", "b/-", "$", "b/empty")
	}
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(files, "b/c/d"); string(content) != "content of b/c/d" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestCopyPassesOverLinksThatLeadNowhereOrInACircle(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"up": ".", "self": "self", "dangling": "none", "alias": "file"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	names, err := tree{}.copy("x", dir, func(string, fs.FileInfo) bool { return true })
	if err != nil || !reflect.DeepEqual(names, []string{"x/alias", "x/file"}) {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestLibraryDecodesOnlyTheBlocksThatAreAskedFor(t *testing.T) {
	data, stored := sampleLibrary(t)
	file, err := os.Create(filepath.Join(t.TempDir(), "app"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	table, err := writeContainer(file, 1, []part{bytesPart(bootSection, []byte("boot")), bytesPart(librarySection, stored)})
	if err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(file.Name())
	sections, err := readContainer(whole, table)
	if err != nil || sections.verify(file) != nil || string(sections.section(bootSection).data) != "boot" {
		t.Fatalf("the container does not hold what was written: %v", err)
	}
	l, err := mapLibrary(file, sections.section(librarySection))
	if err != nil {
		t.Fatal(err)
	}
	if err := l.fill(999, 2); err != nil || !bytes.Equal(l.data[:1001], data[:1001]) || l.data[1001] != 0 {
		t.Errorf("the first blocks are wrong: %v", err)
	}
	l.stored[len(l.stored)-100] ^= 1
	if err := l.fill(4000, 1); err != errBadBlock || sections.verify(bytes.NewReader(whole)) == nil {
		t.Errorf("a damaged block gives %v", err)
	}
}

func TestSettingsKeepAnyWord(t *testing.T) {
	want := &settings{words: []string{"-cp", "", "-Da=\n1"}, modules: []string{"java.base"}, jdk: []string{"25", ""}}
	if got := decodeSettings(want.encode()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The fuzzers make the checksums right, so that they reach what lies behind them.

func FuzzContainer(f *testing.F) {
	f.Add(append([]byte("files"), make([]byte, tableEntrySize-5)...), uint64(0))
	f.Add([]byte(elfMagic+string(make([]byte, 200))), uint64(7))
	f.Fuzz(func(t *testing.T, table []byte, offset uint64) {
		file := appendChecksum(bytes.Clone(table))
		segmentsOf(file).find(tableSegment)
		sections, err := readContainer(file, span{offset, uint64(len(file)) - offset})
		for _, s := range sections {
			if err != nil || s.offset+int64(len(s.data)) > int64(len(file)) {
				t.Errorf("section %q lies outside the file", s.name)
			}
		}
	})
}

func FuzzFiles(f *testing.F) {
	section := sampleFiles(f)
	indexStart := len(section) - 4 - int(binary.LittleEndian.Uint32(section[len(section)-4:]))
	f.Add(section[:indexStart], section[indexStart:len(section)-8])
	f.Fuzz(func(t *testing.T, contents, index []byte) {
		_, _ = readFiles(contents)
		index = appendChecksum(bytes.Clone(index))
		files, err := readFiles(binary.LittleEndian.AppendUint32(append(bytes.Clone(contents), index...), uint32(len(index))))
		if err != nil {
			return
		}
		files.damaged = func(err error) error { return err }
		files.library = func() ([]byte, error) { return nil, nil }
		for i := range files.checked {
			name := files.record(i).name
			_, _ = fs.ReadDir(files, name)
			if content, _ := files.content(i, files.record(i)); len(content) > len(files.contents) {
				t.Errorf("%q is larger than the section", name)
			}
			decodeSettings([]byte(name))
		}
	})
}

func FuzzLibrary(f *testing.F) {
	_, stored := sampleLibrary(f)
	f.Add(stored[sectionAlign:], uint16(900), uint16(200))
	f.Fuzz(func(t *testing.T, blocks []byte, offset, length uint16) {
		l, plain, size, err := readLibrary(append(make([]byte, sectionAlign), blocks...))
		if err != nil || size > 1<<20 {
			return
		}
		if alignSection(plain) > uint64(len(l.stored)) {
			t.Fatal("the plain part lies outside the section")
		}
		l.data = make([]byte, size)
		_ = l.fill(uint64(offset), uint64(length))
	})
}
