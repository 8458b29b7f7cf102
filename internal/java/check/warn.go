package check

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Warnings are gathered as the file is checked, and sifted at its end, when every @SuppressWarnings is known.

// warning is one that may yet be suppressed. Most are never shown, so it is not formatted.
type warning struct {
	pos    syntax.Pos
	lint   diag.Lint
	format string
	args   []any
}

// suppression is a stretch of the source in which some categories of warning are not given.
type suppression struct {
	start, end syntax.Pos
	lint       diag.Lint
}

func (c *checker) wants(lint diag.Lint) bool {
	return !c.quiet && (lint == 0 || lint&(c.program.config.Lint|diag.Summarized) != 0)
}

// warn gives a warning of one category, or of none.
func (c *checker) warn(at syntax.Node, lint diag.Lint, format string, args ...any) {
	if c.wants(lint) {
		c.warnings = append(c.warnings, warning{at.Head().Pos, lint, format, args})
	}
}

// lintDeclaration notes what a declaration suppresses (JLS 9.6.4.5, 9.6.4.6), and warns of its modifiers.
func (c *checker) lintDeclaration(decl syntax.Node, mods syntax.Modifiers, flags types.Flags, annotations []*types.Annotation) {
	var lint diag.Lint
	if flags.Has(types.Deprecated) {
		lint = diag.Deprecation
		if c.findAnnotation(mods, "java/lang/Deprecated") == nil {
			c.warn(decl, diag.DepAnn, "deprecated item is not annotated with @Deprecated")
		}
	}
	if mods.Flags&syntax.Strictfp != 0 {
		c.warn(decl, diag.Strictfp, "as of release 17, all floating-point expressions are evaluated strictly and 'strictfp' is not required")
	}
	for _, a := range annotations {
		if a.Class.Name != "java/lang/SuppressWarnings" || len(a.Elements) == 0 {
			continue
		}
		values, _ := a.Elements[0].Value.([]types.ElementValue)
		for _, value := range values {
			name, _ := value.(string)
			lint |= diag.LintNamed(name)
		}
	}
	if lint != 0 {
		c.suppressions = append(c.suppressions, suppression{decl.Head().Start, decl.Head().End, lint})
	}
}

func (c *checker) lintLocal(v *types.Var) {
	c.lintDeclaration(v.Decl, syntax.Modifiers{}, 0, v.Annotations)
	c.lintNeverDeprecated(v.Decl, "variable", v.Annotations)
}

func (c *checker) lintNeverDeprecated(decl syntax.Node, kind string, annotations []*types.Annotation) {
	for _, a := range annotations {
		if a.Class.Name == "java/lang/Deprecated" && c.program.config.Lint&diag.Deprecation != 0 {
			c.warn(decl, diag.Deprecation, "@Deprecated annotation has no effect on this %s declaration", kind)
		}
	}
}

// reportWarnings gives those that are not suppressed, and one note for each category that is turned off.
func (c *checker) reportWarnings() {
	slices.SortStableFunc(c.warnings, func(a, b warning) int { return cmp.Compare(a.pos, b.pos) })
	slices.SortFunc(c.suppressions, func(a, b suppression) int { return cmp.Compare(a.start, b.start) })
	var ends [8]syntax.Pos // how far each category is suppressed
	var noted diag.Lint
	var given []warning // at the present position
	for _, w := range c.warnings {
		for ; len(c.suppressions) > 0 && c.suppressions[0].start <= w.pos; c.suppressions = c.suppressions[1:] {
			for bit := range ends {
				if s := c.suppressions[0]; s.lint&(1<<bit) != 0 {
					ends[bit] = max(ends[bit], s.end)
				}
			}
		}
		given = slices.DeleteFunc(given, func(other warning) bool { return other.pos != w.pos })
		switch {
		case w.lint != 0 && w.pos < ends[bits.TrailingZeros8(uint8(w.lint))], w.lint&noted != 0:
		case w.lint&^c.program.config.Lint != 0:
			noted |= w.lint
			c.Diags.Warn(w.pos, diag.Note, w.lint, "")
		case !slices.ContainsFunc(given, func(other warning) bool { return other.format == w.format }): // Some code is visited twice.
			given = append(given, w)
			c.Diags.Warn(w.pos, diag.Warning, w.lint, types.Sprintf(w.format, w.args...))
		}
	}
}

// useClass checks the use of a class by its name.
func (c *checker) useClass(at syntax.Node, k *types.Class) {
	c.attach(at, k)
	if k.Package.Module == "jdk.unsupported" && k.Decl == nil {
		c.warn(at, diag.Proprietary, "%s is internal proprietary API and may be removed in a future release", k)
	}
	var place any = k.Outer
	if c.info == nil && k.Decl != nil && k.Decl.Mods.Annotations != nil && !c.quiet && c.member != nil { // they may not be resolved yet
		c.postpone(func() { c.useClass(at, k) })
	} else if k.Flags.Has(types.Deprecated | types.Preview) {
		if k.Outer == nil {
			place = cmp.Or(k.Package.String(), "unnamed package")
		}
		c.useMarked(at, k, k.Flags, k, place)
	}
}

// useMarked checks the use of a class or member that is deprecated or a preview API.
func (c *checker) useMarked(at syntax.Node, symbol any, flags types.Flags, owner *types.Class, place any) {
	if flags.Has(types.Preview) && !strings.HasPrefix(c.Module, "java.") && !strings.HasPrefix(c.Module, "jdk.") {
		c.errorf(at, "%s is a preview API and is disabled by default.\n  (use --enable-preview to enable preview APIs)", symbol)
	}
	switch {
	case !flags.Has(types.Deprecated) || c.member == nil || owner.Outermost() == c.class().Outermost():
	case flags.Has(types.ForRemoval):
		c.warn(at, diag.Removal, "%s in %s has been deprecated and marked for removal", symbol, place)
	default:
		c.warn(at, diag.Deprecation, "%s in %s has been deprecated", symbol, place)
	}
}

// lintOverride warns of a method that overrides a deprecated one, unless a superclass has done so before.
func (c *checker) lintOverride(at syntax.Node, m, other *types.Method, k *types.Class) {
	if !other.Flags.Has(types.Deprecated) {
		return
	}
	inherited := c.u.Implementation(k.Super.Class(), other)
	direct := slices.ContainsFunc(k.Interfaces, func(t *types.ClassType) bool { return t == other.Owner.This })
	if !other.Owner.Flags.Has(types.Interface) && inherited == other || other.Owner.Flags.Has(types.Interface) && (direct || inherited == nil) {
		if !m.Flags.Has(types.Deprecated) || other.Flags.Has(types.ForRemoval) {
			c.useMarked(at, other, other.Flags&^types.Preview, other.Owner, other.Owner)
		}
	}
}

// lintResult warns of a method whose result is that of the one it overrides only after erasure (JLS 8.4.8.3).
func (c *checker) lintResult(at syntax.Node, m, other *types.Method, have, want types.Type) {
	if types.IsReifiable(want) || c.u.IsSubtype(have, want) {
		return
	}
	verb := "overrides"
	if other.Owner.Flags.Has(types.Interface) && !m.Owner.Flags.Has(types.Interface) {
		verb = "implements"
	}
	c.warn(at, diag.Unchecked, "%s in %s %s %s in %s\n  return type requires unchecked conversion from %s to %s",
		m, m.Owner, verb, other, other.Owner, have, want)
}

// lintRaw warns of a type that is written without its arguments.
func (c *checker) lintRaw(at syntax.Node, t types.Type) {
	if raw, ok := t.(*types.ClassType); ok && c.wants(diag.Rawtypes) && raw.IsRaw() {
		c.warn(at, diag.Rawtypes, "found raw type: %s\n  missing type arguments for generic class %s", raw, raw.Class().This)
	}
}

// allowRaw exempts a type that stands for a class at run time, though not its arguments.
func (c *checker) allowRaw(e syntax.Expr) syntax.Expr {
	for part := e; part != nil && c.wants(diag.Rawtypes); part = leftPart(part) {
		c.suppressions = append(c.suppressions, suppression{part.Head().Pos, part.Head().Pos + 1, diag.Rawtypes})
	}
	return e
}

// lintConversion warns of an unchecked conversion (JLS 5.1.9), and reports whether there is one.
func (c *checker) lintConversion(at syntax.Node, from, to types.Type) bool {
	unchecked := from != to && c.u.IsUnchecked(from, to) && !types.IsReifiable(to)
	if e, ok := at.(syntax.Expr); ok && unchecked {
		c.warn(syntax.Unparen(e), diag.Unchecked, "unchecked conversion\n  required: %s\n  found:    %s", to, from)
	}
	return unchecked
}

// lintCall warns of an invocation whose types are known.
func (c *checker) lintCall(inv *invocation) {
	m, at := inv.method, cmp.Or[syntax.Node](inv.node, inv.at)
	if m.Flags.Has(types.Deprecated | types.Preview) {
		c.useMarked(inv.at, m, m.Flags, m.Owner, m.Owner)
	}
	if _, raw := c.u.MemberSubst(inv.site, m.Owner); raw && !m.Flags.Has(types.Static) && slices.ContainsFunc(m.Params, types.IsGeneric) {
		c.warn(at, diag.Unchecked, "unchecked call to %s as a member of the raw type %s", m, m.Owner.Raw())
	}
	if inv.unchecked {
		c.warn(at, diag.Unchecked, "unchecked method invocation: %s %s in %[5]s %s is applied to given types\n  required: %[3]s\n  found:    %s",
			methodKind(m), m.Name, m.Params, c.describeArgs(settled(c.info, inv.args)), classKind(m.Owner), m.Owner)
	}
	if !m.Flags.Has(types.Varargs) || m.IsSignaturePolymorphic() {
		return
	}
	array, _ := inv.call.Params[len(m.Params)-1].(*types.Array)
	switch {
	case array == nil || types.IsErroneous(array):
	case inv.varargs && !types.IsReifiable(array) && !m.Flags.Has(types.SafeVarargs):
		c.warn(at, diag.Unchecked, "unchecked generic array creation for varargs parameter of type %s", array)
	case !inv.varargs && inv.node != nil:
		if last := inv.args[len(inv.args)-1]; last.poly == nil && last.typ != types.Invalid && c.u.IsStrict(last.typ, array.Elem) &&
			!types.Identical(types.Erasure(last.typ), types.Erasure(array)) {
			c.warn(last.node, 0, "non-varargs call of varargs method with inexact argument type for last parameter;\n"+
				"  cast to %s for a varargs call\n  cast to %s for a non-varargs call and to suppress this warning", array.Elem, array)
		}
	}
}

// settled returns arguments that have been passed, with the types that they turned out to have.
func settled(info *types.Info, args []operand) []operand {
	args = slices.Clone(args)
	for i, x := range args {
		if x.poly != nil {
			args[i] = operand{typ: cmp.Or[types.Type](info.TypeOf(x.node), types.Invalid)}
		}
	}
	return args
}

// lintRawTarget warns of an assignment to a field whose type is erased.
func (c *checker) lintRawTarget(at syntax.Node, site types.Type, v *types.Var) {
	if _, raw := c.u.MemberSubst(site, v.Owner); raw && !v.Flags.Has(types.Static) && types.IsGeneric(v.Type) {
		c.warn(at, diag.Unchecked, "unchecked assignment to variable %s as member of raw type %s", v.Name, v.Owner.Raw())
	}
}
