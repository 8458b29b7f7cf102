package niofs

import (
	"os"
	"strings"

	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// mountTable is a file in the format of fstab(5), being read.
type mountTable struct{ text, unread string }

func (n natives) openMountTable(a arguments) (int, error) {
	text, err := os.ReadFile(a.text(0))
	if err != nil {
		return 0, err
	}
	return int(n.host.Keep(&mountTable{string(text), string(text)})), nil
}

func (m *mountTable) nextLine() (line string) {
	line, m.unread, _ = strings.Cut(m.unread, "\n")
	return line
}

// skipLine returns the length of the next line, or -1 at the end.
func (m *mountTable) skipLine() (int, error) {
	if m.unread == "" {
		return -1, nil
	}
	return len(m.nextLine()) + 1, nil
}

func (m *mountTable) rewind() (int, error) {
	m.unread = m.text
	return 0, nil
}

// nextEntry returns the four or more fields of the next mount, or nil at the end.
func (m *mountTable) nextEntry() ([]string, error) {
	for m.unread != "" {
		fields := strings.FieldsFunc(m.nextLine(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) >= 4 && fields[0][0] != '#' {
			return fields, nil
		}
	}
	return nil, nil
}

func (n natives) readMountEntry(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fields, err := withKept(n.host, copyArguments(a), (*mountTable).nextEntry)
	if fields == nil {
		return vm.Int(-1), raise(t, err)
	}
	entry := t.Hold(a.Ref(1))
	for i, name := range []string{"name", "dir", "fstype", "opts"} {
		if err := posix.SetField(t, entry, name)(posix.NewBytes(t, unescape(fields[i]))); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

func unescape(field string) string {
	if !strings.Contains(field, `\`) {
		return field
	}
	return strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`).Replace(field)
}
