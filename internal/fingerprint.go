// Package internal tells builds of bromo apart by their source.
//
// An image suits only the VM that saved it. Two programs that link bromo have nothing else to show that they have the same VM:
// a module that is replaced by a folder has no version, and a linker keeps different functions of it for each.
package internal

import (
	"embed"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"runtime"
	"strings"
)

// source is that of every package that has a say in an image. Only programs that call Fingerprint link it.
//
//go:embed account/*.go assertion/*.go classfile/*.go classfile/*/*.go classpath/*.go code/*.go elementary/*.go event/*.go heap/*.go
//go:embed image/*.go interp/*.go jit/*.go jit/*/*.go launch/*.go native/*.go native/*/*.go platform/*.go platform/*.s
//go:embed radix/*.go verify/*.go vm/*.go zlib/*.go bundle/boot.go
var source embed.FS

// Fingerprint is the same in two programs if their VMs can share an image on a processor, which is a value of GOARCH.
func Fingerprint(processor string) string {
	sum, buffer, size := crc32.NewIEEE(), make([]byte, 32<<10), int64(0)
	// Nothing here can fail, since the files are in memory.
	_ = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			file, _ := source.Open(name)
			n, _ := io.CopyBuffer(sum, file, buffer)
			size += n
		}
		return nil
	})
	return fmt.Sprintf("%08x-%x %s %s", sum.Sum32(), size, runtime.Version(), processor)
}
