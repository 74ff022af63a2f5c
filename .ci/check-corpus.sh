#!/bin/sh
# check-corpus.sh FOLDER: runs the suites of real files with known answers, which are kept outside the project.
set -eu
corpus=$1/corpus
flamec=build/flamec

for suite in folded flamegraph-pl jfr visualvm profilers reshape everyday select demangle; do
    "$1/bin/check-corpus" "$flamec" "$corpus/$suite"
done
