#!/bin/sh
# Usage: run-hook.sh MAY_FAIL COMMAND...
# Runs one of ctest's hooks, and adds ctest's pid to its arguments. ctest fails if a hook does, so only a gate may.
may_fail=$1
shift
"$@" "$PPID" && exit 0
status=$?
[ "$may_fail" != TRUE ] || exit "$status"
echo "xraykit: '$2' ended with status $status, which does not count against the tests" >&2
