package bundle

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/launch/options"
)

// firstVersion returns a tiny pack in the first format. Users have kept such files, so it is never to be written again.
func firstVersion(t testing.TB) []byte {
	compressed, err := os.ReadFile("testdata/version1.pack.gz")
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAPackOfTheFirstVersionOpens(t *testing.T) {
	pack, err := OpenPack(firstVersion(t))
	if err != nil {
		t.Fatal(err)
	}
	opts := new(options.Options)
	jdk, err := pack.Fit(opts)
	if err != nil {
		t.Fatal(err)
	}
	plain, _ := jdk.Carried.Resource("java.base", "java/io/Serializable.class")
	compressed, _ := jdk.Carried.Resource("java.base", "java/lang/Cloneable.class")
	release, _ := fs.ReadFile(opts.Mounts[mountPoint], "jdk/release")
	got := fmt.Sprintf("%s %s %s %s %v %v", bytes.TrimSpace(plain), bytes.TrimSpace(compressed), release, jdk.Version, opts.Properties, pack.IsCurrent())
	if want := "plain compressed release 25.0.1 [{jdk.module.limitmods java.base}] false"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpoiledPacksAreRefused(t *testing.T) {
	sound := firstVersion(t)
	refused := func(data []byte, words string) {
		t.Helper()
		if _, err := OpenPack(data); !strings.Contains(fmt.Sprint(err), words) {
			t.Fatalf("got %v, want %q", err, words)
		}
	}
	refused(nil, "not what bromo pack writes")
	refused([]byte("version https://git-lfs.github.com/spec/v1\n"), "git-lfs")
	refused(bytes.ReplaceAll(sound, []byte("\r\n"), []byte("\n")), "not what bromo pack writes")
	for _, size := range []int{len(packMagic) + 1, len(sound) / 2, len(sound) - 1} {
		refused(sound[:size], "cut short")
	}
	later := slices.Clone(sound[:packHeaderSize-4])
	later[len(packMagic)]++
	refused(appendChecksum(later), "has version 2")
	for i := len(packMagic); i < len(sound); i += 1 + min(i/64, 30, (len(sound)-i)/64) { // densest at the header and the table
		if sound[i] != 0 { // and so is no padding
			sound[i] ^= 0x40
			refused(sound, "the pack is damaged")
			sound[i] ^= 0x40
		}
	}
}

func FuzzOpenPack(f *testing.F) {
	f.Add(firstVersion(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if pack, err := OpenPack(data); (pack == nil) == (err == nil) {
			t.Errorf("got %v, %v", pack, err)
		}
	})
}
