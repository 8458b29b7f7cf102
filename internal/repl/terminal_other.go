//go:build !linux

package repl

func keepOutputProcessing(int) {}

func echoes(int) bool { return true }
