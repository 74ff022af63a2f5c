#!/bin/sh
# check-corpus.sh FOLDER: runs the suites of real files with known answers, which are kept outside the project.
set -eu
corpus=$1/corpus
flamec=build/flamec

# These answers keep the number in names such as LambdaForm$DMH.746292446, which differs from run to run.
# flamec drops it in every JVM format, so they are compared below with that number taken out.
run_specific='^hprof/(samples-thread|sites|two-dumps)\.'

for suite in folded flamegraph-pl jfr visualvm profilers reshape; do
    "$1/bin/check-corpus" --skip "$run_specific" "$flamec" "$corpus/$suite"
done

grep -E "$run_specific" "$corpus/profilers/cases.tsv" >build/hprof-cases.tsv
while IFS=$(printf '\t') read -r input arguments answer; do
    sed -E 's/(LambdaForm\$[A-Z]+)\.[0-9]+/\1/g' "$corpus/profilers/$answer" |
        awk '{ weight = $NF; sub(/ [0-9]+$/, ""); sums[$0] += weight } END { for (s in sums) print s, sums[s] }' |
        LC_ALL=C sort >build/hprof-answer.folded
    [ "$arguments" != - ] || arguments=
    # shellcheck disable=SC2086 # a list of words
    "$flamec" -f folded $arguments "$corpus/profilers/$input" | cmp - build/hprof-answer.folded
    echo "same but for run-specific numbers: $input $arguments"
done <build/hprof-cases.tsv
