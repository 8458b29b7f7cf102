package options

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
)

// hotSpotFlags names every -XX flag of HotSpot 25 on x86-64, as listed by -XX:+PrintFlagsFinal, and then those that
// only arm64 has, so that a real flag can be told from a misspelt one. Each is accepted on either processor.
//
//go:embed hotspot_flags.txt
var hotSpotFlags string

// hotSpotFlag takes in what follows "-XX:". A flag that tunes something bromo
// does not have is accepted and has no effect.
func (p *parser) hotSpotFlag(flag string) error {
	isSwitch := strings.HasPrefix(flag, "+") || strings.HasPrefix(flag, "-")
	setting := flag
	if isSwitch {
		setting = flag[1:]
	}
	name, value, hasValue := strings.Cut(setting, "=")
	if option, _, _ := strings.Cut(name, ":"); option == "StartFlightRecording" || option == "FlightRecorderOptions" {
		p.Notes = append(p.Notes, "Warning: bromo does not support JFR, and ignores -XX:"+option)
		return nil
	}
	if !slices.Contains(strings.Fields(hotSpotFlags), name) {
		return unrecognizedError("Unrecognized VM option '" + setting + "'")
	}
	wellFormed := isSwitch != hasValue
	if target := p.switchNamed(name); target != nil {
		*target = flag[0] == '+'
		wellFormed = wellFormed && isSwitch
	} else {
		wellFormed = wellFormed && p.setFlagValue(name, value)
	}
	if !wellFormed {
		return errorf("Improperly specified VM option '%s'", flag)
	}
	return nil
}

func (p *parser) switchNamed(name string) *bool {
	switch name {
	case "BackgroundCompilation":
		return &p.Tiers.Background
	case "PrintFlagsFinal":
		return &p.Tiers.PrintFlags
	case "PrintInlining":
		return &p.Log.Inlining
	case "PrintCompilation":
		return &p.Log.Compilation
	case "PrintGC", "PrintGCDetails":
		return &p.Log.GC
	case "ShowCodeDetailsInExceptionMessages":
		return &p.HelpfulNullPointers
	}
	return nil
}

// setFlagValue reports whether the flag can have that value.
func (p *parser) setFlagValue(name, value string) bool {
	number, ok := parseSize(value)
	switch name {
	case "MaxHeapSize":
		p.MaxHeap = number
	case "InitialHeapSize":
		p.InitialHeap = number
	case "MaxMetaspaceSize":
		p.MaxMetadata = number
	case "NewSize", "MaxNewSize":
		p.Nursery = number
	case "ThreadStackSize": // in kilobytes
		p.ThreadStack = number << 10
		return ok && number <= 1<<20
	case "MaxDirectMemorySize":
		p.setProperty("sun.nio.MaxDirectMemorySize", strconv.FormatInt(number, 10))
	case "AutoBoxCacheMax":
		p.setProperty("java.lang.Integer.IntegerCache.high", strconv.FormatInt(number, 10))
	case "CompileCommand":
		return p.Tiers.addCommand(value)
	case "ActiveProcessorCount":
		count, err := strconv.ParseInt(value, 10, 32)
		p.ActiveProcessors = max(int(count), 0)
		return err == nil
	case "MaxRAMPercentage":
		percentage, err := strconv.ParseFloat(value, 64)
		p.MaxRAMPercentage = percentage
		return err == nil && percentage >= 0 && percentage <= 100
	default:
		for _, flag := range p.Tiers.flags() {
			if flag.name == name {
				*flag.value = number
				return ok && flag.least <= number && number <= flag.most
			}
		}
		return true
	}
	return ok
}
