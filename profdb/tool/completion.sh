# shellcheck shell=bash
# Completion of arcprof for bash, and for zsh after bashcompinit.  Commands and options come from
# the tool's own help.

_arcprof() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices
  case $COMP_CWORD:$command:${COMP_WORDS[COMP_CWORD - 1]}:$word in
    1:*) choices=$("$1" --help | sed -n 's/^  \([a-z]*\)  \+[A-Z].*/\1/p') ;;
    *:*:*:-*) choices="--help $("$1" help "$command" 2>/dev/null | grep -oE -- '--[a-z-]+' | sort -u)" ;;
    2:flags:*) choices='generate refine use block-table' ;;
    2:exec:*) choices='generate refine use' ;;
    *:export:--format:*) choices='lcov callgrind pprof dot text' ;;
    *:order:--format:*) choices='lld gold ld arcs' ;;
    *:order:--algorithm:*) choices='c3 ph cdsort' ;;
    *:sample:--method:*) choices='auto perf timer ptrace' ;;
    *) return ;;
  esac
  # shellcheck disable=SC2207 # The choices are plain words, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _arcprof arcprof
