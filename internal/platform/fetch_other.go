//go:build !arm64

package platform

// syncCode does nothing: on x86-64, instruction caches watch stores.
func syncCode([]byte) {}
