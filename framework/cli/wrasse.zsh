#compdef wrasse
# The program gives the candidates; with none, zsh offers files.
local -a found=(${(f)"$(${~words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#found)); then
    compadd -Q -S '' -- ${(M)found:#*[=./]}
    compadd -Q -- ${found:#*[=./]}
else
    compset -P '*='
    _files
fi
