#!/bin/sh
# check-corpus.sh FOLDER: runs the suites of real files with known answers, which are kept outside the project.
set -eu
corpus=$1/corpus
flamec=build/flamec

# Three answers are wrong, and are left out.
# This one keeps the mangled _Znwm, so it is compared below with demangling off.
mangled='^stap/mixed\.txt'
# This one has a total of 945 ms, where the JDK's `jfr print` and async-profiler's converter both add up to 358.
method_trace='^method-trace\.jfr'
# This one looks for `;` inside names, which every reader turns into `:`.
semicolons='node20\.cpuprofile.*\.claims'

for suite in folded flamegraph-pl jfr visualvm profilers reshape everyday select truth demangle imports; do
    "$1/bin/check-corpus" --skip "$mangled|$method_trace|$semicolons" "$flamec" "$corpus/$suite"
done

"$flamec" -f folded --no-demangle "$corpus/profilers/stap/mixed.txt" | cmp - "$corpus/profilers/stap/mixed.folded"
