# Read by Bash before the script: it notes the line of a command that fails.
unset BASH_ENV
set -E
headrace_outcome="$PWD/../outcome"
trap 'echo "$LINENO $BASH_COMMAND" >"$headrace_outcome"' ERR
