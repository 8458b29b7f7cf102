//go:build !linux || !(amd64 || arm64)

package platform

// Probe never finds out where a goroutine is.
func Probe(Goroutine) (answer func() (pc uintptr)) { return func() uintptr { return 0 } }
