#!/bin/sh
# run.sh BUILD SECONDS [TARGET]...: fuzzes each target, by default all, seeded from samples/.
# A finding is saved as BUILD/fuzz/findings/TARGET-*. Once it is mended, move it to tests/fuzz/regressions/.
set -eu
build=$1 seconds=$2
shift 2
flamec=$build/flamec
# The samples of perf.data find their binaries there.
export PERF_BUILDID_DIR="$PWD/tests/perfdata/bin"
formats=$("$flamec" --help | awk '/^Input formats/ { on = 1; next } on && !NF { exit } on { print $1 }')
# shellcheck disable=SC2086 # a list of words
[ $# -gt 0 ] || set -- $formats detect stored stored-1 nameattr palette

seed() {
    case $1 in
    nameattr | palette) cp samples/options/"$1".* "$2" ;;
    *) find samples -type f -not -path '*/options/*' | while read -r sample; do
        format=$("$flamec" -q -f info "$sample" 2>/dev/null | awk '$1 == "format:" { print $2 }')
        case $1:$format in detect:?* | diff:folded | "$format:$format") cp "$sample" "$2" ;; esac
    done ;;
    esac
}

mkdir -p "$build/fuzz/findings"
failed=
for target; do
    corpus=$build/fuzz/corpus/$target
    mkdir -p "$corpus"
    seed "$target" "$corpus"
    ln -sf fuzzer "$build/fuzz/fuzz-$target"
    "$build/fuzz/fuzz-$target" -max_total_time="$seconds" -timeout=20 -max_len=200000 \
        -artifact_prefix="$build/fuzz/findings/$target-" "$corpus" >"$corpus.log" 2>&1 || failed="$failed $target"
    echo "$target: $(tail -n 1 "$corpus.log")"
done
[ -z "$failed" ] || echo "Findings in:$failed. The logs are in $build/fuzz/corpus." >&2
[ -z "$failed" ]
