#!/bin/sh
# compare.sh FLAMEC [FOLDER]: records real programs, and compares what flamec makes of each perf.data with what it
# makes of `perf script`. Totals must be equal, and nearly all the weight must be in the same stacks.
# Languages whose compiler is missing are left out. With a folder, the recordings stay in it.
set -eu
flamec=$(realpath "$1")
programs=$(cd "$(dirname "$0")/programs" && pwd)
work=${2:-$(mktemp -d)}
[ $# -gt 1 ] || trap 'rm -rf "$work"' EXIT
cd "$work"
# A cache of its own, which starts empty.
export PERF_BUILDID_DIR="$work/cache"
perf="perf --buildid-dir $PERF_BUILDID_DIR"

if ! $perf record -q -e cpu-clock -o probe.data true 2>/dev/null; then
    echo 'perf is missing or may not record here, so perf.data is not compared with perf script.'
    exit 0
fi

status=0

# compare NAME LEAST_PERCENT [OPTION]: the option goes to both programs.
compare() {
    name=$1 least=$2
    shift 2
    $perf script -i "$name.data" "$@" 2>/dev/null | "$flamec" -q -f folded >"$name.theirs"
    "$flamec" -q -f folded "$@" "$name.data" >"$name.ours"
    awk -v label="$name $*" -v least="$least" '
        { weight = $NF; sub(/ [0-9]+$/, "") }
        NR == FNR { theirs[$0] = weight; their_total += weight; next }
        { total += weight; same += weight < theirs[$0] + 0 ? weight : theirs[$0] }
        END {
            printf "%-28s totals %.0f and %.0f, %.2f%% in the same stacks\n", label, their_total, total, 100 * same / total
            exit total == 0 || total != their_total || 100 * same < least * total
        }' "$name.theirs" "$name.ours" || status=1
}

# record NAME ARGUMENT...
record() {
    name=$1
    shift
    [ -e "$name.data" ] || $perf record -q -e cpu-clock -o "$name.data" "$@" >/dev/null
}

by_frame_pointers() {
    name=$1
    shift
    record "$name" -F 10000 -g "$@"
    compare "$name" 99
}

by_dwarf() {
    name=$1
    shift
    record "$name" -F 2000 --call-graph dwarf "$@"
    compare "$name" 95 --no-inline
}

has() {
    command -v "$1" >/dev/null || { echo "There is no $1." && false; }
}

if has g++; then
    [ -e cpp ] || g++ -O2 -g -pthread -fno-omit-frame-pointer "$programs/orders.cpp" -o cpp
    by_frame_pointers cpp ./cpp
    by_frame_pointers cpp-zstd -z ./cpp
    by_frame_pointers cpp-threads --threads ./cpp
    by_dwarf cpp-dwarf ./cpp
    # perf takes inlined frames from addr2line, which misnames those to which g++ gives no linkage name.
    compare cpp-dwarf 85
fi
if has clang++; then
    [ -e clang ] || clang++ -O2 -gdwarf-4 -pthread "$programs/orders.cpp" -o clang
    by_dwarf clang-dwarf ./clang
    compare clang-dwarf 95
fi
if has rustc; then
    [ -e rust ] || rustc -O -g -C force-frame-pointers=yes "$programs/orders.rs" -o rust
    by_frame_pointers rust ./rust
    by_dwarf rust-dwarf ./rust
    compare rust-dwarf 95
fi
if has go; then
    [ -e go ] || go build -o go "$programs/orders.go"
    by_frame_pointers go ./go
fi
if has javac; then
    [ -e Orders.class ] || javac -d . "$programs/Orders.java"
    # perf misnames a frame of every G1 worker, and their share grows with the number of cores.
    by_frame_pointers java java -XX:+UseSerialGC -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions \
        -XX:+DumpPerfMapAtExit Orders
fi
if has node; then
    by_frame_pointers node node --perf-basic-prof "$programs/orders.js" 50
fi
# shellcheck disable=SC2016 # for the recorded shell to expand
script='for i in $(seq 100); do seq 3000 | sort -r | (read -r first; exec wc -l); done'
by_frame_pointers shell sh -c "$script"
# perf's unwinder stops early in most programs that the shell starts, so only the totals can be compared.
record shell-dwarf -F 2000 --call-graph dwarf sh -c "$script"
compare shell-dwarf 0 --no-inline
exit $status
