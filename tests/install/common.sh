# Moves to an empty folder outside the checkout, which is $root.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

# says STATUS TEXT COMMAND... asserts the command's exit status, and that it prints the text.
says() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        printf '%s\nshould exit %s and say "%s", but exited %s with:\n%s\n' \
            "${*:3}" "$1" "$2" "$status" "$output" >&2
        exit 1
    fi
}

# main_job BIN CASES checks and verifies, from a document and from an .npz file.
main_job() {
    says 1 "2/5" "$1/certeq" check "$2/appendix-c2.yaml" --cert c.json
    says 1 "gap 2/5" "$1/certeq-verify" "$2/appendix-c2.yaml" c.json
    "$1/certeq" convert "$2/appendix-c2.yaml" --drop-extras -o c2.npz
    says 1 "2/5" "$1/certeq" check c2.npz --cert alone.json
    says 1 "gap 2/5" "$1/certeq-verify" alone.json
}
