package util

import "testing"

func TestChooseLocales(t *testing.T) {
	portable := locale{language: "en", country: "US", encoding: "ANSI_X3.4-1968"}
	german := locale{language: "de", country: "DE", encoding: "UTF-8"}
	serbian := locale{language: "sr", country: "RS", script: "Latn", encoding: "ISO-8859-2"}
	for _, test := range []struct {
		environment     map[string]string
		display, format locale
	}{
		{nil, portable, portable},
		{map[string]string{"LANG": "de_DE.utf8"}, german, german},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_ALL": "POSIX"}, portable, portable},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_MESSAGES": "sr_RS.ISO8859-2@latin"}, serbian, german},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_TIME": "missing"}, portable, portable},
		{map[string]string{"LC_CTYPE": "C.UTF-8"}, portable, locale{language: "en", encoding: "UTF-8"}},
	} {
		display, format := chooseLocales(func(name string) string { return test.environment[name] }, func(name string) bool { return name != "missing" })
		if display != test.display || format != test.format {
			t.Errorf("%v: got %v and %v, want %v and %v", test.environment, display, format, test.display, test.format)
		}
	}
}

func TestTimeZones(t *testing.T) {
	if got := timeZoneID(":posix/Asia/Tokyo"); got != "Asia/Tokyo" {
		t.Errorf("got %q, want Asia/Tokyo", got)
	}
	for rule, want := range map[string]string{"IST-5:30": "GMT+05:30", "ABC3": "GMT-03:00", "<+04>-4": "GMT+04:00", "XYZ0": "GMT"} {
		if got := gmtOffsetID(rule); got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}
