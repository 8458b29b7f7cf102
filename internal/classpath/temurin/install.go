// Package temurin downloads and installs the Eclipse Temurin build of the JDK.
//
// An archive is unpacked only after its checksum has matched, into a hidden
// folder that is renamed into place once it is known to hold a usable JDK. So
// an installation is whole or absent, however many processes try at once.
package temurin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// PublicAPI is the address of Adoptium's release API.
const PublicAPI = "https://api.adoptium.net"

// Installer says where to get a JDK and where to put it.
type Installer struct {
	// API is PublicAPI or the address of a mirror.
	API string
	// Dir receives one folder per release.
	Dir string
	// Progress, if set, is called as the archive arrives.
	Progress func(received, total int64)
}

// release is the part of the API's answer that is used.
type release struct {
	Name   string `json:"release_name"`
	Binary struct {
		Package archive `json:"package"`
	} `json:"binary"`
}

type archive struct {
	Link   string `json:"link"`
	SHA256 string `json:"checksum"`
	Size   int64  `json:"size"`
}

// Install returns the newest JDK 25, downloading it unless Dir already holds it. It is Linux's on every system: elsewhere
// bromo only compiles against the class library.
func (in Installer) Install(ctx context.Context) (classpath.JDK, error) {
	jdk, err := in.install(ctx)
	if err != nil {
		return jdk, fmt.Errorf("cannot install Temurin %d: %w", classpath.Release, err)
	}
	return jdk, nil
}

func (in Installer) install(ctx context.Context) (classpath.JDK, error) {
	latest, err := in.latest(ctx)
	if err != nil {
		return classpath.JDK{}, err
	}
	home := filepath.Join(in.Dir, "temurin-"+strings.TrimPrefix(latest.Name, "jdk-"))
	if jdk, err := classpath.ReadUsableJDK(home); err == nil {
		return jdk, nil
	}
	if err := os.MkdirAll(in.Dir, 0o755); err != nil {
		return classpath.JDK{}, err
	}
	staging, err := os.MkdirTemp(in.Dir, ".download-")
	if err != nil {
		return classpath.JDK{}, err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	unpacked, err := in.stage(ctx, latest.Binary.Package, staging)
	if err != nil {
		return classpath.JDK{}, err
	}
	// Renaming fails if another process got there first, which is as good.
	renameErr := os.Rename(unpacked, home)
	jdk, err := classpath.ReadUsableJDK(home)
	if err != nil && renameErr != nil {
		return jdk, fmt.Errorf("%w; if %s is damaged, remove it", renameErr, home)
	}
	return jdk, err
}

func (in Installer) latest(ctx context.Context) (release, error) {
	url := fmt.Sprintf("%s/v3/assets/latest/%d/hotspot?image_type=jdk&vendor=eclipse&os=linux&architecture=%s",
		strings.TrimSuffix(in.API, "/"), classpath.Release, processor())
	body, err := get(ctx, url)
	if err != nil {
		return release{}, err
	}
	defer func() { _ = body.Close() }()
	var releases []release
	if err := json.NewDecoder(body).Decode(&releases); err != nil {
		return release{}, fmt.Errorf("%s did not answer with a list of releases: %w", in.API, err)
	}
	if len(releases) == 0 {
		return release{}, fmt.Errorf("there is no build for Linux on %s", processor())
	}
	if name := releases[0].Name; name != filepath.Base(name) {
		return release{}, fmt.Errorf("%s named a release %q, which cannot name a folder", in.API, name)
	}
	return releases[0], nil
}

// processor names this machine's in the API's terms.
func processor() string {
	switch runtime.GOARCH {
	case "amd64":
		return "x64"
	case "arm64":
		return "aarch64"
	}
	return runtime.GOARCH
}

// stage leaves a checked JDK inside the folder staging, and returns its home.
func (in Installer) stage(ctx context.Context, a archive, staging string) (home string, err error) {
	file, err := os.Create(filepath.Join(staging, "jdk.tar.gz"))
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if err := in.download(ctx, a, file); err != nil {
		return "", err
	}
	home = filepath.Join(staging, "jdk")
	if err := unpack(io.NewSectionReader(file, 0, a.Size), home); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", a.Link, err)
	}
	_, err = classpath.ReadUsableJDK(home)
	return home, err
}

func (in Installer) download(ctx context.Context, a archive, to io.Writer) error {
	body, err := get(ctx, a.Link)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	hash := sha256.New()
	if n, err := io.CopyN(io.MultiWriter(to, hash, &meter{total: a.Size, report: in.Progress}), body, a.Size); err != nil {
		return fmt.Errorf("%s stopped after %d of %d bytes: %w", a.Link, n, a.Size, err)
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(sum, a.SHA256) {
		return fmt.Errorf("%s has checksum %s, expected %s", a.Link, sum, a.SHA256)
	}
	return nil
}

func get(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return response.Body, nil
}

// meter reports how much has been written to it.
type meter struct {
	received, total int64
	report          func(received, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.received += int64(len(p))
	if m.report != nil {
		m.report(m.received, m.total)
	}
	return len(p), nil
}
