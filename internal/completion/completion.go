// Package completion completes bromo's command line in a shell.
//
// A shell's script only asks `bromo completion words` and adds the names of files. The answer is read from the help
// texts, so there is no second list of commands and options to keep.
package completion

import (
	"regexp"
	"slices"
	"strings"
)

// Words returns what the last of some arguments can become. help returns a subcommand's text, or for "" bromo's own.
func Words(args []string, help func(subcommand string) string) (words []string) {
	if len(args) == 0 {
		return nil
	}
	typed, subcommands := args[len(args)-1], wordsAfter("bromo", help(""))
	subcommand := ""
	if len(args) > 1 && slices.Contains(subcommands, args[0]) {
		subcommand = args[0]
	}
	switch {
	case strings.HasPrefix(typed, "-"):
		text := help(subcommand)
		if regexp.MustCompile(`bromo ` + subcommand + ` .*<program>`).MatchString(help("")) { // so it takes the VM's too
			text += help("")
		}
		words = optionsIn(text)
	case len(args) == 1, len(args) == 2 && subcommand == "help":
		words = subcommands
	case len(args) == 2 && subcommand != "":
		words = wordsAfter("bromo "+subcommand, help(""))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
	slices.Sort(words)
	return slices.Compact(words)
}

// wordsAfter finds the words in usage lines such as "bromo jdk list | install".
func wordsAfter(command, text string) (words []string) {
	usage := regexp.MustCompile(`(?m)^(?:Usage:)? +` + command + ` ([a-z]+(?: \| [a-z]+)*)`)
	for _, match := range usage.FindAllStringSubmatch(strings.Replace(text, "[run]", "run", 1), -1) {
		words = append(words, strings.Split(match[1], " | ")...)
	}
	return words
}

// optionsIn finds the options that start a line of a list, or follow another before its description, up to any value
// that is joined on.
func optionsIn(text string) (options []string) {
	option := regexp.MustCompile(`(?:^|, )(--?[A-Za-z][\w+:/-]*=?)`)
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "  -") {
			continue
		}
		names, _, _ := strings.Cut(line[2:], "  ")
		for _, match := range option.FindAllStringSubmatch(names, -1) {
			options = append(options, match[1])
		}
	}
	return options
}
