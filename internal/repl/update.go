package repl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// update is the entry or removal of one declaration, with all that follows from it. It is worked out in rounds:
// a declaration whose type changes gets a new holder, or none if it fails, and that draws in those that use it.
// Each can be renewed once and fail once, so the rounds end. Until it is committed, an update can be undone.
type update struct {
	*state
	entering, leaving *snippet // either may be nil
	drafts            []*draft
	drafted           map[*snippet]*draft
}

// draft is a declaration that an update compiles.
type draft struct {
	*snippet
	before          binding
	renewed, failed bool
	// inferred is the type of a new variable that has none written.
	inferred types.Type
	classes  []emit.Class
	// loading and install are for a class: how it is loaded, and what brings the engine to that.
	loading *loadedClasses
	install engine.Request
}

// newUpdate puts one snippet in the place of another, from which it takes over the holder.
func (st *state) newUpdate(entering, leaving *snippet) *update {
	u := &update{state: st, entering: entering, leaving: leaving, drafted: map[*snippet]*draft{}}
	if leaving != nil {
		st.remove(leaving)
	}
	if entering != nil {
		entering.order = len(st.snippets)
		if leaving != nil {
			entering.holder, entering.signature = leaving.holder, leaving.signature
		} else if former := st.retired[entering.title()]; former != nil {
			entering.holder, entering.signature = former.holder, former.signature
		}
		st.enter(entering)
	}
	switch subject := cmp.Or(entering, leaving); {
	case subject.kind == importation:
		for _, s := range st.snippets {
			if s.status == active && s.kind >= variable && (s.problems != nil || entering == nil && s.kind != variable) {
				u.add(s)
			}
		}
	case entering == nil:
		u.spread(leaving.name)
	default:
		if u.add(entering); leaving == nil {
			u.spread(entering.name)
		}
	}
	return u
}

func (u *update) add(s *snippet) {
	if u.drafted[s] != nil {
		return
	}
	d := &draft{snippet: s, before: s.binding}
	u.drafts, u.drafted[s] = append(u.drafts, d), d
	if s.problems, s.brokenHeader = nil, false; s.kind == class && s.holder == "" {
		u.renew(d)
	}
	// Declarations that need each other can only become visible together.
	for _, name := range s.needs() {
		for _, needed := range u.declared[name] {
			if needed.holder == "" && needed.kind != variable {
				u.add(needed)
			}
		}
	}
}

func (u *update) spread(name string) {
	for _, s := range u.dependents(name) {
		u.add(s)
	}
}

func (u *update) renew(d *draft) {
	d.holder, d.renewed = u.newClassName(), true
	u.spread(d.name)
}

// fail hides a declaration. A class that has instances and only its code wrong stays as it was loaded, and so do they.
func (u *update) fail(d *draft, problems []problem) {
	d.failed, d.problems, d.classes = true, problems, nil
	d.brokenHeader = d.kind != class || slices.ContainsFunc(problems, func(p problem) bool { return !d.inCode(p.start) })
	if d.brokenHeader || d.renewed {
		d.holder = ""
		u.spread(d.name)
		u.failWaitingFor(d)
	}
}

// failWaitingFor gives up at once on what has been waiting for a class that has failed again.
// Otherwise a chain of such classes would take a round for each.
func (u *update) failWaitingFor(failed *draft) {
	isAwaited := func(p problem) bool { return failed.kind == class && p.missing() == "class "+failed.name }
	for s := range u.mentioners[failed.name] {
		if d := u.drafted[s]; d != nil && !d.failed && d.kind == class && slices.ContainsFunc(d.before.problems, isAwaited) {
			u.fail(d, slices.DeleteFunc(slices.Clone(d.before.problems), func(p problem) bool { return !isAwaited(p) }))
		}
	}
}

// plan works the update out. If it returns problems, they are the entering snippet's, and the update has been undone.
func (u *update) plan() (problems []problem) {
	for settled := false; !settled && problems == nil; {
		if u.resolveHeaders() {
			settled, problems = u.compileCode()
		}
		if s := u.entering; s != nil && s.problems != nil && (!onlyMissing(s.problems) || hasInitializer(s)) {
			problems = s.problems
		}
	}
	if problems != nil {
		u.undo()
		return problems
	}
	for _, d := range u.drafts {
		if d.renewed || d.kind == method {
			u.keep(d.classes)
		}
	}
	return nil
}

func hasInitializer(s *snippet) bool {
	decl, ok := s.node.(*syntax.VarDecl)
	return ok && decl.Init != nil
}

func (u *update) undo() {
	if u.entering != nil {
		u.remove(u.entering)
	}
	for _, d := range u.drafts {
		d.binding = d.before
	}
	if u.leaving != nil {
		u.enter(u.leaving)
	}
}

// working returns the drafts of some kinds that have not failed.
func (u *update) working(kinds ...kind) []*draft {
	return slices.DeleteFunc(slices.Clone(u.drafts), func(d *draft) bool { return d.failed || !slices.Contains(kinds, d.kind) })
}

func (u *update) classUnits(classes []*draft) (units []*unit) {
	for _, d := range classes {
		units = append(units, u.unitFor(d.snippet, d.holder).memberClass())
	}
	return units
}

// resolveHeaders finds the types of variables and methods, and reports whether that affected nothing else.
func (u *update) resolveHeaders() (settled bool) {
	count := len(u.drafts)
	var probed []*draft
	var units []*unit
	for _, d := range u.working(variable, method) {
		if d.inferred != nil && !u.renewsClassOf(d) {
			u.setType(d, d.inferred)
		} else {
			probed, units = append(probed, d), append(units, u.headerFor(d.snippet, u.newClassName()))
		}
	}
	if probed == nil {
		return len(u.drafts) == count
	}
	c := u.declare(append(units, u.classUnits(u.working(class))...)...)
	failures := make([][]problem, len(probed))
	for i, d := range probed {
		if failures[i] = c.check(i); failures[i] != nil {
			continue
		} else if d.kind == variable {
			u.setType(d, c.wrapper(i).Fields()[0].Type)
			continue
		}
		m := c.wrapper(i).MethodsNamed(d.name)[0]
		d.parameters = erasedParameters(m)
		u.setSignature(d, m.Descriptor()+m.Signature()+types.Qualified(m.Throws)+when(m.Flags.Has(types.Varargs), "..."))
	}
	if len(u.drafts) > count {
		return false // those that have joined may be what the failures lack
	}
	for i, d := range probed {
		if failures[i] != nil {
			u.fail(d, failures[i])
		}
	}
	return len(u.drafts) == count
}

func (u *update) renewsClassOf(d *draft) bool {
	return slices.ContainsFunc(u.drafts, func(c *draft) bool {
		return c.kind == class && c.holder != c.before.holder && slices.Contains(d.uses, c.name)
	})
}

func erasedParameters(m *types.Method) string {
	parameters, _, _ := strings.Cut(m.Descriptor(), ")")
	return parameters
}

func (u *update) setSignature(d *draft, signature string) {
	if !d.renewed && (d.holder == "" || signature != d.signature) {
		u.renew(d)
	}
	d.signature = signature
}

func (u *update) setType(d *draft, t types.Type) {
	d.shownType = spell(t, false)
	if u.setSignature(d, cmp.Or(types.Signature(t), types.Descriptor(t))); !d.renewed {
		return
	}
	if holder, err := variableHolder(d.holder, d.name, t); err != nil {
		u.fail(d, []problem{{message: "the type of " + d.name + " is too long for a class file"}})
	} else {
		d.classes = []emit.Class{{Name: d.holder, Bytes: holder}}
		u.keep(d.classes)
	}
}

// compileCode compiles classes and methods, and reports whether that affected nothing else.
func (u *update) compileCode() (settled bool, fatal []problem) {
	owners := u.working(class)
	units := u.classUnits(owners)
	classCount := len(units)
	for _, d := range u.working(method) {
		d.code = u.newClassName()
		owners, units = append(owners, d), append(units, u.unitFor(d.snippet, d.code).methodBody(d.holder))
		if d.renewed {
			owners, units = append(owners, d), append(units, u.headerFor(d.snippet, d.holder))
		}
	}
	if units == nil {
		return true, nil
	}
	c := u.declare(units...)
	settled = true
	for i, d := range owners[:classCount] {
		if d.failed {
			continue
		} else if problems := c.check(i); problems != nil {
			u.fail(d, problems)
			settled = false
		}
	}
	if !settled {
		return false, nil
	}
	for _, d := range owners {
		d.classes, d.problems = nil, nil
	}
	for i, d := range owners {
		if i >= classCount {
			if problems := c.check(i); problems != nil {
				d.problems = problems
				continue
			}
		}
		classes, problems := c.emit(i)
		if problems != nil {
			return false, []problem{{message: d.title() + ": " + problems[0].message}}
		}
		d.classes = append(d.classes, classes...)
	}
	for _, d := range owners[:classCount] {
		var err error
		var patched bool
		if d.code = d.holder; d.renewed {
			if d.loading, d.install, err = load(d); err != nil {
				return false, []problem{{message: d.title() + ": " + err.Error()}}
			}
			continue
		}
		d.loading = u.loaded[d.holder]
		if d.install, patched = d.loading.patchTo(d, c.Program.Universe); !patched {
			u.renew(d)
			settled = false
		}
	}
	return settled, nil
}

// commit makes the update final, and returns what brings the engine up to date.
func (u *update) commit() (request engine.Request) {
	if s := u.leaving; s != nil && u.entering != nil {
		s.status = superseded
	} else if s != nil {
		if s.kind == variable || s.kind == method {
			u.retired[s.title()] = s
		}
		if s.status = dropped; s.kind == method && s.holder != "" {
			request.Links = append(request.Links, engine.Link{From: s.holder, Field: linkField})
		}
	}
	if u.entering != nil {
		delete(u.retired, u.entering.title())
	}
	for _, d := range u.drafts {
		if d.failed {
			continue
		}
		u.owners[d.holder] = d.snippet
		if d.kind == class {
			u.loaded[d.holder] = d.loading
			request.Define, request.Links = append(request.Define, d.install.Define...), append(request.Links, d.install.Links...)
			u.keep(d.classes)
		} else {
			define(&request, d.classes)
		}
		if d.kind == method {
			u.owners[d.code] = d.snippet
			request.Links = append(request.Links, engine.Link{From: d.holder, Field: linkField, To: when(d.problems == nil, d.code)})
		}
	}
	return request
}

func define(request *engine.Request, classes []emit.Class) {
	for _, class := range classes {
		request.Define = append(request.Define, engine.Class{Name: class.Name, Bytes: class.Bytes})
	}
}
