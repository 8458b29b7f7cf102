// Package jdktest gives tests the JDK that bromo would use.
package jdktest

import (
	"os"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// JDK fails the test if there is none.
func JDK(t testing.TB) classpath.JDK {
	t.Helper()
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return jdk
}

// Image opens the JDK's class library until the test ends.
func Image(t testing.TB) *classpath.Image {
	t.Helper()
	image, err := classpath.OpenImage(JDK(t).ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	return image
}
