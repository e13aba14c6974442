# shellcheck shell=bash
# Completion for bash. The program gives the candidates; with none, bash offers files.
_wrasse() {
    local line=${COMP_LINE:0:COMP_POINT} words last
    read -ra words <<<"$line"
    [[ $line == *' ' ]] && words+=('')
    last=${words[-1]}
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete "${words[@]:1}" 2>/dev/null)
    [[ ${COMPREPLY[0]:-} == *[=./] ]] && compopt -o nospace 2>/dev/null
    # Bash replaces only what follows the last '='.
    [[ $last == *=* ]] && COMPREPLY=("${COMPREPLY[@]#"${last%=*}="}")
    return 0
}
complete -o default -F _wrasse wrasse
