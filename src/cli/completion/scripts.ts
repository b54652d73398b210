// Each script asks `seatmux complete` at every Tab, so a saved one never goes stale.
// The answer is a line for each choice, `value<TAB>description`, or the one line `:folders`.
export const scripts = {
  bash: String.raw`_seatmux() {
  local IFS=$'\n' word choices words=()
  # bash splits --flag=value into three words.
  for word in "${'$'}{COMP_WORDS[@]:1:COMP_CWORD-1}"; do [[ $word == = ]] || words+=("$word"); done
  word=${'$'}{COMP_WORDS[COMP_CWORD]#=}
  choices=$(seatmux complete -- "${'$'}{words[@]}" "$word" 2>/dev/null | cut -f1)
  if [[ $choices == :folders ]]; then
    compopt -o dirnames 2>/dev/null
    COMPREPLY=()
  else
    COMPREPLY=($choices)
  fi
}
complete -F _seatmux seatmux
`,
  zsh: String.raw`#compdef seatmux
_seatmux() {
  local -a choices
  choices=(${'$'}{(f)"$(seatmux complete -- "${'$'}{(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  compset -P 1 '--[^=]#='
  if [[ $choices == :folders ]]; then
    _files -/
  else
    choices=(${'$'}{${'$'}{choices//:/\\:}/$'\t'/:})
    _describe seatmux choices
  fi
}
if [[ $funcstack[1] == _seatmux ]]; then _seatmux; else compdef _seatmux seatmux; fi
`,
  fish: String.raw`function __seatmux_complete
    set -l word (commandline -ct)
    set -l flag (string match -r -- '^--[^=]*=' "$word")
    set -l choices (seatmux complete -- (commandline -opc)[2..] "$word" 2>/dev/null)
    if test "$choices" = :folders
        set choices (__fish_complete_directories (string replace -r -- '^--[^=]*=' '' "$word"))
    end
    string join \n -- "$flag"$choices
end
complete -c seatmux -f -a '(__seatmux_complete)'
`,
};
