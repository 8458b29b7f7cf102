package completion

// Shell is one that bromo has a script for.
type Shell struct {
	Name string
	// File is where the shell looks for the script, below a prefix such as /usr/local.
	File   string
	Script string
}

// Shells lists them all.
func Shells() []Shell {
	return []Shell{
		{"bash", "share/bash-completion/completions/bromo", bash},
		{"zsh", "share/zsh/site-functions/_bromo", zsh},
		{"fish", "share/fish/vendor_completions.d/bromo.fish", fish},
	}
}

const bash = `# Completion of bromo for bash.
_bromo() {
	# bash also breaks words at : and =, so the line is split here, and only the last piece is replaced.
	local words word typed
	read -ra words <<<"${COMP_LINE:0:COMP_POINT}_"
	typed=${words[${#words[@]} - 1]%_}
	COMPREPLY=()
	while read -r word; do
		COMPREPLY+=("${word#"${typed%"$2"}"}")
		[[ $word == *[=:] ]] && compopt -o nospace
	done < <(command bromo completion words "${words[@]:1:${#words[@]} - 2}" "$typed" 2>/dev/null)
	if ((${#words[@]} == 2 && ${#COMPREPLY[@]} > 0)); then
		compopt -o filenames
		while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$typed")
	fi
}
complete -o default -F _bromo bromo
`

const zsh = `#compdef bromo
_bromo() {
	local -a found=(${(f)"$(command bromo completion words "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
	compadd -S '' -- ${(M)found:#*[=:]}
	compadd -- ${found:#*[=:]}
	if ((CURRENT == 2 || $#found == 0)); then _files; fi
	((compstate[nmatches] > 0))
}
if [[ $funcstack[1] == _bromo ]]; then _bromo "$@"; else compdef _bromo bromo; fi
`

const fish = `# Completion of bromo for fish.
complete -c bromo -a '(command bromo completion words (commandline -opc)[2..-1] (commandline -ct) 2>/dev/null)'
`
