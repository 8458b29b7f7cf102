//go:build !linux

package repl

func keepOutputProcessing(int) {}
