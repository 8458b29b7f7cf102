package util

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	localZoneFile = "/etc/localtime"
	zoneFolder    = "/usr/share/zoneinfo"
)

// timeZoneID returns the name of the time zone, given the variable TZ, or "" if it has none.
func timeZoneID(tz string) string {
	if tz == "" {
		tz = systemZone()
	}
	return strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "posix/")
}

// systemZone names the zone that the system's file links to, or is a copy of.
func systemZone() string {
	if target, err := os.Readlink(localZoneFile); err == nil {
		_, name, _ := strings.Cut(filepath.Clean(target), "zoneinfo/")
		return name
	}
	local, err := os.ReadFile(localZoneFile)
	if err != nil {
		return ""
	}
	zones, found := os.DirFS(zoneFolder), ""
	matches := func(name string) bool {
		content, err := fs.ReadFile(zones, name)
		return err == nil && bytes.Equal(content, local)
	}
	if matches("UTC") {
		return "UTC"
	}
	_ = fs.WalkDir(zones, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read is no match
		if name != "localtime" && name != "posixrules" && name != "ROC" && matches(name) {
			found = name
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// gmtOffsetID names the zone by its offset, for when the library does not know its name.
func gmtOffsetID(tz string) string {
	minutes, ok := ruleOffset(tz)
	if !ok {
		_, seconds := time.Now().Zone()
		minutes = seconds / 60
	}
	switch {
	case minutes > 0:
		return fmt.Sprintf("GMT+%02d:%02d", minutes/60, minutes%60)
	case minutes < 0:
		return fmt.Sprintf("GMT-%02d:%02d", -minutes/60, -minutes%60)
	}
	return "GMT"
}

// ruleOffset returns the minutes east of Greenwich in a POSIX rule with no summer time, such as "IST-5:30".
func ruleOffset(rule string) (int, bool) {
	start := strings.IndexAny(rule, "+-0123456789")
	if end := strings.IndexByte(rule, '>'); end >= 0 {
		start = end + 1
	}
	if start < 3 {
		return 0, false
	}
	hoursText, minutesText, _ := strings.Cut(rule[start:], ":")
	hours, err := strconv.Atoi(hoursText)
	minutes, _ := strconv.Atoi(minutesText) // they are optional
	if strings.HasPrefix(hoursText, "-") {
		minutes = -minutes
	}
	return -(hours*60 + minutes), err == nil
}
