package temurin

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

type member struct{ name, content, link string }

func jdkArchive(t *testing.T, version string, extra ...member) []byte {
	var buf bytes.Buffer
	compressor := gzip.NewWriter(&buf)
	w := tar.NewWriter(compressor)
	var err error
	for _, m := range append([]member{{name: "release", content: `JAVA_VERSION="` + version + `"`}, {name: "lib/modules", content: "image"}}, extra...) {
		header := &tar.Header{Name: "jdk-25/" + m.name, Mode: 0o644, Size: int64(len(m.content)), Linkname: m.link}
		if m.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		err = errors.Join(err, w.WriteHeader(header))
		_, _ = w.Write([]byte(m.content))
	}
	if err = errors.Join(err, w.Close(), compressor.Close()); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

// mirror lists one archive on a loopback server, and serves what may be another.
func mirror(t *testing.T, listed, served []byte) (Installer, *atomic.Int32) {
	downloads := new(atomic.Int32)
	mux := http.NewServeMux()
	mux.HandleFunc("/v3/assets/latest/25/hotspot", func(w http.ResponseWriter, r *http.Request) {
		latest := release{Name: "jdk-25.0.1+8"}
		latest.Binary.Package = archive{"http://" + r.Host + "/jdk.tar.gz", fmt.Sprintf("%x", sha256.Sum256(listed)), int64(len(listed))}
		_ = json.NewEncoder(w).Encode([]release{latest})
	})
	if served != nil {
		mux.HandleFunc("/jdk.tar.gz", func(w http.ResponseWriter, _ *http.Request) {
			downloads.Add(1)
			_, _ = w.Write(served)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Installer{API: server.URL, Dir: filepath.Join(t.TempDir(), "my jdks")}, downloads
}

func TestInstallDownloadsOnce(t *testing.T) {
	content := jdkArchive(t, "25.0.1", member{name: "legal/alias", link: "../lib/modules"})
	in, downloads := mirror(t, content, content)
	var received int64
	in.Progress = func(n, _ int64) { received = n }
	for range 2 {
		jdk, err := in.Install(t.Context())
		if err != nil || jdk.Version != "25.0.1" || filepath.Base(jdk.Home) != "temurin-25.0.1+8" {
			t.Fatalf("got %+v, %v", jdk, err)
		}
		if image, err := os.ReadFile(filepath.Join(jdk.Home, "legal/alias")); string(image) != "image" {
			t.Errorf("through the link: %q, %v", image, err)
		}
	}
	if left, _ := os.ReadDir(in.Dir); downloads.Load() != 1 || received != int64(len(content)) || len(left) != 1 {
		t.Errorf("%d downloads, %d of %d bytes reported, folder holds %v", downloads.Load(), received, len(content), left)
	}
}

func TestSimultaneousInstallsAllSucceed(t *testing.T) {
	content := jdkArchive(t, "25.0.1")
	in, _ := mirror(t, content, content)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := in.Install(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestFailuresLeaveNothingBehind(t *testing.T) {
	good, old := jdkArchive(t, "25.0.1"), jdkArchive(t, "17.0.1")
	escaping := jdkArchive(t, "25", member{name: "../../outside", content: "x"})
	linked := jdkArchive(t, "25", member{name: "lib/up", link: "../../.."})
	for want, archives := range map[string][2][]byte{
		"has checksum":          {good, bytes.ToUpper(good)},
		"stopped after 20 of":   {good, good[:20]},
		"answered 404":          {good, nil},
		"holds JDK 17.0.1":      {old, old},
		"path escapes":          {escaping, escaping},
		"links outside the JDK": {linked, linked},
	} {
		in, _ := mirror(t, archives[0], archives[1])
		_, err := in.Install(t.Context())
		if left, _ := os.ReadDir(in.Dir); err == nil || !strings.Contains(err.Error(), want) || len(left) != 0 {
			t.Errorf("want %q: got %v, leaving %v", want, err, left)
		}
	}
}
