package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/bromo-vm/bromo/internal/completion"
)

const completionUsage = `Usage: bromo completion bash | zsh | fish

Prints the script with which that shell completes bromo's commands and options. To load it:
  source <(bromo completion bash)     in ~/.bashrc
  source <(bromo completion zsh)      in ~/.zshrc, after compinit
  bromo completion fish | source      in ~/.config/fish/config.fish
`

func (c cli) completion(args []string) error {
	if len(args) > 0 && args[0] == "words" { // which is what the scripts ask
		for _, word := range completion.Words(args[1:], c.helpText) {
			fmt.Fprintln(c.stdout, word)
		}
		return nil
	}
	asked := strings.Join(args, " ")
	if asked == "--help" || asked == "-h" {
		fmt.Fprint(c.stdout, completionUsage)
		return nil
	}
	for _, shell := range completion.Shells() {
		if shell.Name == asked {
			_, err := io.WriteString(c.stdout, shell.Script)
			return err
		}
	}
	return fmt.Errorf("bromo completion takes bash, zsh or fish, not %q", asked)
}

func (c cli) helpText(subcommand string) string {
	var text strings.Builder
	c.stdout, c.stderr, c.getenv = &text, io.Discard, func(string) string { return "" }
	_, _ = c.help([]string{subcommand}) // a command that this system lacks has none
	return text.String()
}
