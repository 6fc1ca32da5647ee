# Turns the output of all-help into the manual page.
function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

BEGIN {
    print ".TH CERTEQ 1 \"\" \"certeq " version "\" \"User Commands\""
    print ".SH NAME"
    print "certeq, certeq\\-verify \\- exact, certified checks of constrained correlated equilibria"
}
/^== / { title = NR == 1 ? "SYNOPSIS" : toupper(substr($0, 4)); print ".SH \"" title "\""; next }
/^Usage: / { part = "usage"; print ".nf"; print "\\fB" roff(substr($0, 8)) "\\fR"; next }
/^$/ { if (part == "usage" || part == "Example:") print ".fi"; part = ""; print ".PP"; next }
part == "usage" { print "\\fB" roff(substr($0, 8)) "\\fR"; next }
/^(Commands|Options|Example):$/ { part = $0; print ".SS " substr($0, 1, length($0) - 1); next }
part == "Example:" { print ".nf"; print roff($0); print ".fi"; next }
part != "" {
    # The name and its placeholder end at two spaces or, in a long option, before the lower case.
    line = substr($0, 3)
    if (!match(line, /  +/))
        match(line, / [a-z]/)
    rest = substr(line, RSTART)
    sub(/^ +/, "", rest)
    print ".TP"
    print "\\fB" roff(substr(line, 1, RSTART - 1)) "\\fR"
    print roff(rest)
    next
}
{ print roff($0) }
END {
    print ".SH FILES"
    print "A file whose name ends in .nfg is a Gambit game, one in .npz holds NumPy arrays, and any"
    print "other is a JSON or YAML document. Under the installation's prefix,"
    print ".I share/doc/certeq"
    print "describes them, and"
    print ".I share/certeq"
    print "has example cases and a JSON Schema."
}
