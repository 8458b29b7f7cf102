package classpath

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Release is the Java release whose class library bromo runs.
const Release = 25

// ErrNoJDK is wrapped by FindJDK's error when the search comes up empty.
var ErrNoJDK = errors.New("no JDK 25 found")

// JDK describes an installed JDK, from its release file.
type JDK struct {
	Home           string // absolute and free of symbolic links: java.home
	Feature        int    // 25
	Version        string // "25.0.3"
	RuntimeVersion string // "25.0.3+9-LTS"
	Date           string // "2026-04-21"
	Vendor         string // "Eclipse Adoptium"
	System         string // "Linux"
	Processor      string // "x86_64"
	// Carried is the class library of a JDK that is inside an executable, and otherwise nil.
	Carried *Image
}

// ImagePath returns the argument for OpenImage.
func (j JDK) ImagePath() string { return filepath.Join(j.Home, "lib", "modules") }

// OpenLibrary returns the class library, to be kept open for good.
func (j JDK) OpenLibrary() (*Image, error) {
	if j.Carried != nil {
		return j.Carried, nil
	}
	return OpenImage(j.ImagePath())
}

// ReadJDK describes the JDK in the folder home, whatever its release.
func ReadJDK(home string) (JDK, error) {
	jdk, err := readRelease(home)
	if err != nil {
		return JDK{}, err
	}
	return jdk.at(home)
}

func readRelease(home string) (JDK, error) {
	release, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return JDK{}, fmt.Errorf("%s is not a JDK: %w", home, err)
	}
	var jdk JDK
	for line := range strings.Lines(string(release)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch value = strings.Trim(value, `"`); key {
		case "JAVA_VERSION":
			jdk.Version = value
		case "JAVA_RUNTIME_VERSION":
			jdk.RuntimeVersion = value
		case "JAVA_VERSION_DATE":
			jdk.Date = value
		case "IMPLEMENTOR":
			jdk.Vendor = value
		case "OS_NAME":
			jdk.System = value
		case "OS_ARCH":
			jdk.Processor = value
		}
	}
	// Before Java 9 versions read "1.8.0".
	version := strings.TrimPrefix(jdk.Version, "1.")
	afterFeature := strings.TrimLeft(version, "0123456789")
	if jdk.Feature, err = strconv.Atoi(strings.TrimSuffix(version, afterFeature)); err != nil {
		return JDK{}, fmt.Errorf("%s is not a JDK: its release file names no JAVA_VERSION", home)
	}
	return jdk, nil
}

func (j JDK) at(home string) (placed JDK, err error) {
	if j.Home, err = filepath.Abs(home); err == nil {
		j.Home, err = filepath.EvalSymlinks(j.Home)
	}
	return j, err
}

// ReadUsableJDK is ReadJDK for a JDK that bromo must be able to run.
func ReadUsableJDK(home string) (JDK, error) {
	jdk, err := readRelease(home)
	if err != nil {
		return JDK{}, err
	}
	if jdk.Feature != Release {
		return JDK{}, fmt.Errorf("%s holds JDK %s, but bromo needs JDK %d", home, jdk.Version, Release)
	}
	if jdk, err = jdk.at(home); err != nil {
		return JDK{}, err
	}
	if _, err := os.Stat(jdk.ImagePath()); err != nil {
		return JDK{}, fmt.Errorf("%s has no class library: %w", home, err)
	}
	return jdk, nil
}

// FindJDK returns the first JDK 25 in BROMO_JDK, JAVA_HOME, PATH, the usual
// install folders and InstallDir. BROMO_JDK is meant for bromo alone, so it is
// an error if that is set and names anything else.
func FindJDK(getenv func(string) string) (JDK, error) {
	if home := getenv("BROMO_JDK"); home != "" {
		jdk, err := ReadUsableJDK(home)
		if err != nil {
			return JDK{}, fmt.Errorf("BROMO_JDK: %w", err)
		}
		return jdk, nil
	}
	for home := range candidateHomes(getenv) {
		if jdk, err := ReadUsableJDK(home); err == nil {
			return jdk, nil
		}
	}
	return JDK{}, fmt.Errorf("%w: set BROMO_JDK to the folder of one, or run `bromo jdk install`", ErrNoJDK)
}

// ListJDKs returns the JDKs of every release in the places that FindJDK
// searches, in the same order.
func ListJDKs(getenv func(string) string) []JDK {
	var jdks []JDK
	seen := map[string]bool{}
	for home := range candidateHomes(getenv) {
		if jdk, err := ReadJDK(home); err == nil && !seen[jdk.Home] {
			seen[jdk.Home] = true
			jdks = append(jdks, jdk)
		}
	}
	return jdks
}

// InstallDir returns the folder under which bromo keeps the JDKs it downloads.
func InstallDir(getenv func(string) string) (string, error) {
	if data := getenv("XDG_DATA_HOME"); data != "" {
		return filepath.Join(data, "bromo", "jdks"), nil
	}
	if home := getenv(homeVariable); home != "" {
		return filepath.Join(home, ".local", "share", "bromo", "jdks"), nil
	}
	return "", errors.New("no folder to install a JDK in: neither XDG_DATA_HOME nor " + homeVariable + " is set")
}

// candidateHomes is lazy, so that an early find spares the later system calls.
func candidateHomes(getenv func(string) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, variable := range []string{"BROMO_JDK", "JAVA_HOME"} {
			if home := getenv(variable); home != "" && !yield(home) {
				return
			}
		}
		for _, dir := range filepath.SplitList(getenv("PATH")) {
			if home, ok := homeOfLauncherIn(dir); ok && !yield(home) {
				return
			}
		}
		for _, parent := range installParents(getenv) {
			children, _ := os.ReadDir(parent)
			for _, child := range children {
				// A hidden folder may be a download in progress.
				if !strings.HasPrefix(child.Name(), ".") && !yield(homeIn(filepath.Join(parent, child.Name()))) {
					return
				}
			}
		}
	}
}

func homeOfLauncherIn(dir string) (home string, ok bool) {
	launcher := filepath.Join(dir, launcherName)
	if _, err := os.Lstat(launcher); err != nil { // one system call for the common miss
		return "", false
	}
	launcher, err := filepath.EvalSymlinks(launcher)
	return filepath.Dir(filepath.Dir(launcher)), err == nil
}

// installParents lists the folders whose children may be JDKs.
func installParents(getenv func(string) string) []string {
	parents := systemParents(getenv)
	if home := getenv(homeVariable); home != "" {
		for _, manager := range []string{".sdkman/candidates/java", ".jdks", ".gradle/jdks", ".asdf/installs/java", ".local/share/mise/installs/java"} {
			parents = append(parents, filepath.Join(home, manager))
		}
	}
	if own, err := InstallDir(getenv); err == nil {
		parents = append(parents, own)
	}
	return parents
}
