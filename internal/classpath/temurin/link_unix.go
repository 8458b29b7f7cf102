//go:build unix

package temurin

import "os"

func symlink(root *os.Root, target, name string) error { return root.Symlink(target, name) }
