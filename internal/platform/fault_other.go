//go:build !linux || !(amd64 || arm64)

package platform

// CatchFaults does nothing: no generated code runs here.
func CatchFaults() error { return nil }
