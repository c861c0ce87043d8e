_wavesmith() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} offers=
  # Bash makes a word of the sign in --option=value.
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
  case "${COMP_WORDS[1]} $previous $word" in
@CASES@  esac
  ((COMP_CWORD > 1)) || offers='@COMMANDS@ --help --version'
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _wavesmith wavesmith
