package tombstone

import (
	"fmt"
	"slices"
)

// subsets gives the languages of which each was declared a subset. It has no cycles.
type subsets map[language][]language

func (s subsets) add(small, large language) error {
	if s.within(large, small) {
		return fmt.Errorf("that would make %q and %q one language; give it one name", small, large)
	}
	s[small] = append(s[small], large)
	return nil
}

// within reports whether every program in small is one in large.
func (s subsets) within(small, large language) bool {
	seen := map[language]bool{}
	var reaches func(language) bool
	reaches = func(l language) bool {
		if seen[l] {
			return false
		}
		seen[l] = true
		return l == large || slices.ContainsFunc(s[l], reaches)
	}
	return reaches(small)
}

// check returns the first joint of a step that does not fit.
func (s subsets) check(st step) error {
	running := st.subject
	if st.translator != nil {
		if st.translator.kind != translator {
			return fmt.Errorf("%s %q cannot translate: only a translator can", st.translator.kind, st.translator.name)
		}
		if err := s.fit(st.subject, st.translator); err != nil {
			return err
		}
		running = st.translator
	}
	for _, host := range st.hosts {
		if host.kind != interpreter && host.kind != machine {
			return fmt.Errorf("nothing runs on %s %q: only on an interpreter or a machine", host.kind, host.name)
		}
		if err := s.fit(running, host); err != nil {
			return err
		}
		running = host
	}
	if running.kind != machine {
		return fmt.Errorf("interpreter %q needs something to run on that accepts %q: the last must be a machine", running.name, running.writtenIn)
	}
	return nil
}

func (s subsets) fit(given, taker *piece) error {
	if given.kind == machine {
		return fmt.Errorf("machine %q is written in no language, so it cannot be given to %s %q", given.name, taker.kind, taker.name)
	}
	if s.within(given.writtenIn, taker.accepts) {
		return nil
	}
	hint := ""
	if s.within(taker.accepts, given.writtenIn) {
		hint = ", a subset of it"
	}
	return fmt.Errorf("%s %q is written in %q, but %s %q accepts only %q%s",
		given.kind, given.name, given.writtenIn, taker.kind, taker.name, taker.accepts, hint)
}
