// Package util implements the native methods of java.util and jdk.internal.util, which
// tell the library its surroundings: the system properties, the locale and the time zone.
package util

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Property is a system property.
type Property struct{ Key, Value string }

// Config holds what the system properties are made from.
type Config struct {
	Host   *host.Host
	JDK    classpath.JDK
	VMInfo string
	// Properties override the VM's own.
	Properties []Property
}

// Natives builds the native methods of a class, or returns nil.
func Natives(config Config, class string) vm.Natives {
	switch class {
	case "jdk/internal/util/SystemProps$Raw":
		return vm.Natives{"vmProperties": config.vmProperties, "platformProperties": config.platformProperties}
	case "java/util/TimeZone":
		return vm.Natives{
			"getSystemTimeZoneID": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				return vm.Returning(glue.OptionalText(t, timeZoneID(config.Host.Getenv("TZ"))))
			},
			"getSystemGMTOffsetID": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				return vm.Returning(t.NewString(gmtOffsetID(config.Host.Getenv("TZ"))))
			},
		}
	}
	return nil
}
