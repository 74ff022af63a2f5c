#!/bin/sh
# Runs the static program in a root folder that holds nothing else, on every sample and kind of compression.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/root"
cp build/static/flamec "$work/root"

alone() {
    unshare --map-root-user --root="$work/root" /flamec -q "$@"
}

# A perf.data gets its names from the files around it, so with none of those only its total is the same.
total() {
    awk '{ sum += $NF } END { print sum }'
}

find samples -type f ! -name '*.md' ! -name '*.java' ! -path 'samples/options/*' | while read -r sample; do
    filter='cat'
    case $sample in samples/perf-data/*) filter=total ;; esac
    build/flamec -q -f folded <"$sample" | $filter >"$work/expected"
    [ -s "$work/expected" ]
    alone -f folded <"$sample" | $filter | cmp - "$work/expected"
done

sample=samples/jfr/shop.jfr
build/flamec -q $sample >"$work/expected"
for pack in gzip zstd xz bzip2 lz4 'zip -q - -'; do
    $pack <$sample | alone | cmp - "$work/expected"
done
echo 'The static program runs in an empty root.'
