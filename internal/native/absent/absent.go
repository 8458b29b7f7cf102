// Package absent stands where the JDK has native libraries that bromo lacks. Each fails with an UnsatisfiedLinkError
// that names the feature: the error that libraries which probe for one expect.
//
// Invariant: a feature fails as late as it can. Much of java.desktop is plain Java, such as colours, shapes and images
// in memory, and its classes initialise although they ask for libawt.
package absent

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

const awt = "AWT's windows, fonts, drawing, colour conversion, JPEG, printing or sound"

// Library returns the error for loading the native library at path, whose bare name is given too.
func Library(name, path string) error {
	feature := "JNI libraries"
	switch name {
	case "awt_xawt", "awt_headless", "fontmanager", "freetype", "javajpeg", "jawt", "jsound", "mlib_image", "splashscreen":
		feature = awt
	case "attach", "dt_socket", "instrument", "jdwp", "management_agent", "saproc":
		feature = "agents or JVMTI"
	}
	return unsupported(feature, path)
}

func unsupported(feature, what string) error {
	return vm.Errorf(vm.UnsatisfiedLinkError, "bromo does not support %s (%s)", feature, what)
}

// Natives builds the native methods of a class, or returns nil.
func Natives(class string) vm.Natives {
	switch {
	case under(class, "java/awt/", "sun/awt/", "sun/font/", "sun/java2d/", "sun/print/", "com/sun/imageio/", "com/sun/java/swing/"):
		return vm.Natives{vm.OtherMethods: desktop}
	case under(class, "jdk/jfr/"):
		return vm.Natives{vm.OtherMethods: refusing("JFR")}
	case under(class, "jdk/internal/foreign/abi/"):
		return vm.Natives{vm.OtherMethods: refusing("the foreign linker")}
	}
	return nil
}

func under(class string, packages ...string) bool {
	for _, prefix := range packages {
		if strings.HasPrefix(class, prefix) {
			return true
		}
	}
	return false
}

func refusing(feature string) vm.NativeFunc {
	return func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return 0, unsupported(feature, a.Method().String()) }
}

// desktop lets through the methods that only prepare for the others.
func desktop(t *vm.Thread, a vm.Args) (vm.Value, error) {
	switch a.Method().Name {
	case "initIDs", "initNativeData", "initRaster", "registerNativeLoops":
		return 0, nil
	}
	return refusing(awt)(t, a)
}

// Substitutes returns what replaces methods of a class, or nil.
func Substitutes(class string) vm.Natives {
	switch class {
	case "sun/awt/PlatformGraphicsInfo": // programs are headless even where there is a display
		return vm.Natives{
			"getDefaultHeadlessProperty": glue.Constant(vm.Bool(true)),
			"getDefaultHeadlessMessage":  glue.Text("bromo does not support " + awt),
		}
	case "sun/java2d/cmm/lcms/LCMS":
		return vm.Natives{"loadProfile": loadProfile}
	case profileClass:
		return vm.Natives{"getProfileData": profileData, "getTag": profileTag}
	case "sun/java2d/SurfaceData": // making a Graphics2D looks up the native loops that would draw
		return vm.Natives{"makeRenderLoops": glue.Nothing}
	case "sun/java2d/SunGraphics2D": // and all drawing and measuring starts here
		return vm.Natives{"validatePipe": refusing(awt), "getFontRenderContext": refusing(awt)}
	}
	return nil
}
