# Bash completion for glstatewatch. The bash-completion package loads it and provides its helpers.
# shellcheck shell=bash

_glstatewatch() {
  local cur prev words cword split position
  _init_completion -s || return

  if [[ ${words[1]} == run ]]; then
    for ((position = 2; position < COMP_CWORD; position++)); do
      if [[ ${COMP_WORDS[position]} == -- ]]; then
        _command_offset $((position + 1))
        return
      fi
    done
  fi

  local choices
  local judging="--suppressions --fail-on --verbose --source-root --debuginfod"
  case $prev in
    --format) choices="text json sarif junit markdown html" ;;
    --capture) choices="auto full touched" ;;
    --fail-on) choices="error warning used visible" ;;
    --source-root) _filedir -d; return ;;
    --report | --suppressions) _filedir; return ;;
    --party | --group | --library | --function | --frames | --timeout | --linger) return ;;
    *)
      $split && return
      if ((cword == 1)); then
        choices="run show check suppress fix --help --version"
      elif [[ ${words[1]} == run ]]; then
        choices="-- --report --auto --party --group --library --function --frames --timeout --linger
                 --restore --isolate --prove --capture $judging --help"
      elif [[ $cur != -* ]]; then
        _filedir json
        return
      elif [[ ${words[1]} == show ]]; then
        choices="--format $judging --help"
      elif [[ ${words[1]} == check ]]; then
        choices="$judging --help"
      elif [[ ${words[1]} == fix ]]; then
        choices="--visible --help"
      else
        choices="--help"
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
}

complete -F _glstatewatch glstatewatch
