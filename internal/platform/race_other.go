//go:build !race

package platform

// DetectsRaces reports whether this build has the race detector.
const DetectsRaces = false
