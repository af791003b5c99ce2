/**
 * What each shell loads. A script hands the words typed so far back to `pond completions`, so it
 * never falls behind the installed Pond. Each line of the answer is a word, a tab and its meaning.
 */

/** The whole answer when the shell should complete a folder's or a file's name itself. */
export const FOLDERS = ":folders";
export const FILES = ":files";

// macOS has bash 3.2, with neither mapfile nor compopt, so there the script quotes a folder's name.
// It also reports "--status=w" as one word, of which it replaces only what follows the sign.
const bash = `_pond() {
  local word kind form=%s
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    case $2 in --*) ;; *) word=\${word#--*=} ;; esac
    COMPREPLY+=("$word")
  done < <(command pond completions bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  case "\${COMPREPLY[0]-}" in ${FOLDERS}) kind=-d ;; ${FILES}) kind=-f ;; *) return 0 ;; esac
  COMPREPLY=()
  compopt -o filenames 2>/dev/null || form=%q
  while IFS= read -r word; do
    printf -v word "$form" "$word"
    COMPREPLY+=("$word")
  done < <(compgen "$kind" -- "$2")
}
complete -F _pond pond`;

const zsh = `#compdef pond
_pond() {
  local -a lines
  lines=(\${(f)"$(command pond completions zsh -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if [[ \${lines[1]-} == ${FOLDERS} ]]; then
    compset -P '--*='
    _files -/
  elif [[ \${lines[1]-} == ${FILES} ]]; then
    compset -P '--*='
    _files
  else
    lines=("\${(@)lines/$'\\t'/:}")
    _describe pond lines
  fi
}
if [[ \${funcstack[1]-} == _pond ]]; then _pond "$@"; else compdef _pond pond; fi`;

const fish = `function __pond_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lines (command pond completions fish -- $words[2..-1] "$word" 2>/dev/null)
    if test "$lines" = ${FOLDERS}
        __fish_complete_directories "$word"
    else if test "$lines" = ${FILES}
        __fish_complete_path "$word"
    else
        string join \\n -- $lines
    end
end
complete -c pond -f -a '(__pond_complete)'`;

export const SCRIPTS: Record<string, string> = { bash, zsh, fish };
