# shellcheck shell=bash
# Completion for clcheck. Options and rules come from the program itself.

_clcheck_rules() {
  "$1" explain | sed -nE 's/^(  )?([a-z-]+)( .*)?$/\2/p'
}

_clcheck() {
  local line=${COMP_LINE:0:COMP_POINT} words
  local word=${line##* }
  local value=${word#*=} prefix=
  case $word in
  --only=* | --enable=* | --disable=*)
    words=$(_clcheck_rules "$1")
    prefix=${value%"${value##*,}"}
    value=${value##*,}
    ;;
  --format=*) words='text json sarif github' ;;
  --color=*) words='auto always never' ;;
  --fail-on=*) words='warning error gap' ;;
  --device=*) words='auto all gpu cpu' ;;
  --profile=*) words='generic adreno amd apple intel-cpu intel-gpu mali nvidia pocl rusticl minimum-1.0 minimum-1.2 minimum-3.0' ;;
  --target=*)
    words='spirv64 sm_75 sm_90 gfx90a gfx1100 tgllp dg2 pvc device'
    prefix=${value%"${value##*,}"}
    value=${value##*,}
    ;;
  --emit=*) words='llvm asm source' ;;
  -cl-std=*) words='CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CL3.1 CLC++ CLC++1.0 CLC++2021' ;;
  -*=*) return ;;
  -*) words=$("$1" --help | sed -nE 's/^  (--[a-z-]+=?).*/\1/p') ;;
  *)
    if [[ ${COMP_WORDS[1]} == explain ]] && ((COMP_CWORD > 1)); then
      words=$(_clcheck_rules "$1")
    elif ((COMP_CWORD == 1)); then
      mapfile -t COMPREPLY < <(compgen -W "$("$1" --help |
        sed -nE 's/^ +clcheck ([a-z]+) .*/\1/p')" -- "$word" && compgen -f -- "$word")
      compopt -o filenames 2>/dev/null
      return
    else
      return
    fi
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "$value")
  [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _clcheck clcheck
