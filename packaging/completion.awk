# Turns the output of all-help into the completion script for bash.
/^== / {
    name = $NF
    names[++count] = name
    if (NF == 3)
        commands = commands " " name
}
/^  -/ || (name == "certeq-verify" && /\[--/) {
    line = $0
    if (/^  -/)
        line = $1 == "-o," ? $2 : $1
    for (; match(line, /--[a-z-]+/); line = substr(line, RSTART + RLENGTH))
        options[name] = options[name] " " substr(line, RSTART, RLENGTH)
}
END {
    print "# Completion of certeq's commands and options. Anything else completes as a file."
    print "_certeq() {"
    print "    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices="
    print "    [[ ${COMP_WORDS[0]} == *certeq-verify ]] && command=certeq-verify"
    print "    if [[ $command == help || ($COMP_CWORD == 1 && $command != certeq-verify) ]]; then"
    print "        choices='--help --version" commands "'"
    print "    elif [[ $word == -* ]]; then"
    print "        case $command in"
    for (i = 2; i <= count; i++)
        print "        " names[i] ") choices='--help" options[names[i]] "' ;;"
    print "        esac"
    print "    fi"
    print "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")"
    print "}"
    print "complete -o default -F _certeq certeq certeq-verify"
}
