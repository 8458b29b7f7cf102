package platform

// syncCode makes what has been written to some memory, by any mapping, be what every processor fetches from it.
// Instruction caches do not watch stores here.
//
//go:noescape
func syncCode(text []byte)
