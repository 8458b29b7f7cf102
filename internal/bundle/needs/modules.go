package needs

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Modules returns the modules that the program can need, in order: those that it names, those that they
// require, and the providers of the services that any of them can use.
func (p *Program) Modules() []string {
	carried := map[string]bool{}
	usesLocales := p.usesLocales()
	isNeedless := func(module string) bool { return module == "jdk.localedata" && !usesLocales }
	var add func(modules ...string)
	add = func(modules ...string) {
		for _, module := range modules {
			if carried[module] || !p.library.HasModule(module) {
				continue
			}
			carried[module] = true
			declaration := p.library.modules[module]
			add(declaration.Requires...)
			for _, service := range declaration.Uses {
				if p.canReach(module, service) {
					add(slices.DeleteFunc(slices.Clone(p.library.providers[service]), isNeedless)...)
				}
			}
		}
	}
	add("java.base")
	add(slices.Collect(maps.Keys(p.roots))...)
	for class := range p.mentioned {
		add(p.library.providers[class]...)
	}
	if p.computesNames {
		add("java.se", "jdk.unsupported", "jdk.net", "jdk.httpserver", "jdk.security.auth")
	}
	return slices.Sorted(maps.Keys(carried))
}

// canReach reports whether the program can have a module look for a service. It can, but for a few services
// with large providers, which the class library looks for only when asked to through certain classes.
func (p *Program) canReach(module, service string) bool {
	if module == "java.compiler" {
		return p.mentioned["javax/tools/ToolProvider"]
	}
	switch service {
	case "java/util/spi/ToolProvider", "java/net/ContentHandlerFactory", "jdk/internal/io/JdkConsoleProvider":
		return module != "java.base" // the first is asked for by its own name; the others need AWT, or an option
	case "java/security/Provider":
		return p.computesNames || p.mentioned["java/security/Security"] || p.mentioned["java/security/cert/CertStore"]
	case "javax/security/auth/spi/LoginModule":
		return p.mentioned["javax/security/auth/login/LoginContext"]
	}
	return true
}

// usesLocales is false only for a program that keeps to parts of java.base that are known to need no locale's data,
// which is large.
func (p *Program) usesLocales() bool {
	if p.formats || p.computesNames || len(p.roots) > 1 || len(p.roots) == 1 && !p.roots["java.base"] {
		return true
	}
	for class := range p.mentioned {
		if !isLocaleFree(class) {
			return true
		}
	}
	return false
}

func isLocaleFree(class string) bool {
	switch pkg, name := path.Split(class); pkg {
	case "java/util/":
		return !slices.Contains([]string{
			"Calendar", "Currency", "Date", "Formatter", "GregorianCalendar", "ListResourceBundle", "Locale", "Properties",
			"PropertyResourceBundle", "ResourceBundle", "Scanner", "ServiceLoader", "SimpleTimeZone", "TimeZone",
		}, outermost(name))
	case "java/lang/":
		return !strings.HasPrefix(name, "System$Logger")
	case "java/lang/annotation/", "java/lang/constant/", "java/lang/invoke/", "java/lang/ref/", "java/lang/runtime/", "java/io/", "java/math/",
		"java/util/function/", "java/util/regex/", "java/util/stream/":
		return true
	}
	return strings.HasPrefix(class, "java/nio/") || strings.HasPrefix(class, "java/util/concurrent/")
}
