#!/bin/sh
# Times flamec beside the peers that it finds, and beside `wc -l` as the floor. `make bench` calls this.
#
#   run.sh BUILD_FOLDER [FILE]...
#
# With files it times those; without, the inputs that it generates. PARTS picks among the tables. SINGLES and
# RUNS are how many single runs and repeats a median is taken of; measure.c tells those apart.
# A peer is found on PATH, or in the variable that is named below.
set -eu
build=$(cd "$1" && pwd)
shift
samples=$(cd "$(dirname "$0")/../samples" && pwd)
inputs=$build/bench-inputs
singles=${SINGLES:-3} runs=${RUNS:-5}
PATH=$build:$build/bench/bin:$PATH

find_peer() {
    command -v "$1" || true
}
inferno=$(find_peer "${INFERNO_FLAMEGRAPH:-inferno-flamegraph}")
inferno_perf=$(find_peer "${INFERNO_COLLAPSE_PERF:-inferno-collapse-perf}")
inferno_dtrace=$(find_peer "${INFERNO_COLLAPSE_DTRACE:-inferno-collapse-dtrace}")
inferno_xctrace=$(find_peer "${INFERNO_COLLAPSE_XCTRACE:-inferno-collapse-xctrace}")
inferno_diff=$(find_peer "${INFERNO_DIFF_FOLDED:-inferno-diff-folded}")
perl=$(find_peer "${FLAMEGRAPH_PL:-flamegraph.pl}")
perl_perf=$(find_peer "${STACKCOLLAPSE_PERF_PL:-stackcollapse-perf.pl}")
jfrconv=$(find_peer "${JFRCONV:-jfrconv}")
samply=$(find_peer "${SAMPLY:-samply}")
# flamec may be installed under that name.
case $([ -n "$perl" ] && "$perl" --version 2>&1) in flamec*) perl= ;; esac

heading() {
    printf '\n%s\n%-34s %8s %10s %9s %7s   %s\n' "$1" '' 'in MB' 'single ms' 'repeat ms' 'peak MB' \
        'the others: single ms, against flamec (in repeats), peak MB'
}

# row LABEL FILE COMMAND [NAME COMMAND]...: a comparison whose command is empty is left out.
row() {
    label=$1 bytes=$(wc -c <"$2") own=$3 names=
    shift 3
    left=$(($# / 2))
    while [ "$left" -gt 0 ]; do
        if [ -n "$2" ]; then
            names="$names;$1"
            set -- "$@" "$2"
        fi
        shift 2
        left=$((left - 1))
    done
    figures=$(measure "$singles" "$([ "$bytes" -lt 1000000 ] && echo $((runs * 4)) || echo "$runs")" "$own" "$@")
    echo "$figures" | awk -v label="$label" -v bytes="$bytes" -v names="$names" '
        BEGIN { split(names, name, ";") }
        function times(ratio) { return sprintf("%.*fx", ratio < 2 ? 2 : 1, ratio) }
        NR == 1 { single = $1; repeat = $2; printf "%-34s %8.1f %10.1f %9.1f %7.0f", label, bytes / 1e6, $1, $2, $3 / 1e3 }
        NR > 1 { printf "   %s %.1f %s (%s) %.0f", name[NR], $1, times($1 / single), times($2 / repeat), $3 / 1e3 }
        END { print "" }'
}

# Prints the path of a generated input, making it first if need be.
input() {
    [ -f "$inputs/$1" ] || {
        mkdir -p "$inputs/new"
        case $1 in
        *.gz) gzip -1 <"$(input "${1%.gz}")" >"$inputs/new/$1" ;;
        *.folded.svg) flamec "$(input "${1%.svg}")" >"$inputs/new/$1" ;;
        copies.jfr) for _ in $(seq 500); do cat "$(small_jfr)"; done >"$inputs/new/$1" ;;
        *) generate "$inputs/new/$1" ;;
        esac
        mv "$inputs/new/$1" "$inputs/$1"
    }
    echo "$inputs/$1"
}

small_jfr() {
    find "$samples/jfr" -name '*.jfr' | sort | head -n 1
}

# Prints the command that draws a file with these two programs, if both were found.
collapse_and_draw() {
    if [ -n "$1" ] && [ -n "$2" ]; then echo "$1 $3 2>/dev/null | $2"; fi
}

folded_row() {
    row "${1##*/}" "$1" "flamec $1" inferno "${inferno:+$inferno $1}" flamegraph.pl "${perl:+$perl $1}" 'wc -l' "wc -l $1"
}

options_rows() {
    for option in --reverse --flamechart; do
        row "${1##*/} $option" "$1" "flamec $option $1" inferno "${inferno:+$inferno $option $1}"
    done
}

pipe_row() {
    row "cat ${1##*/} |" "$1" "cat $1 | flamec" 'from the file' "flamec $1" 'cat | wc -l' "cat $1 | wc -l" \
        inferno "${2:+cat $1 | $2}"
}

has_event() {
    flamec --event "$1" -f top "$2" >/dev/null 2>&1
}

# The converter needs a run for each metric, and only its heat maps have times, as flamec's graph does.
jfr_rows() {
    page=$inputs/jfrconv.html
    heat_maps="$jfrconv -o heatmap $1 $page"
    if has_event alloc "$1"; then heat_maps="$heat_maps && $jfrconv --alloc -o heatmap $1 $page"; fi
    row "${1##*/}" "$1" "flamec $1" "jfrconv's heat maps" "${jfrconv:+$heat_maps}" 'wc -l' "wc -l $1"
    for pair in cpu: 'alloc:--alloc --total' 'leak:--nativemem --leak --total'; do
        event=${pair%%:*}
        if has_event "$event" "$1"; then
            row "${1##*/} --event $event" "$1" "flamec --event $event $1" \
                jfrconv "${jfrconv:+$jfrconv ${pair#*:} -o html $1 $page}"
        fi
    done
}

# samply writes a profile for its viewer to draw, and names no inlined frames.
perf_data_rows() {
    import=${samply:+$samply import -s -n --unstable-presymbolicate -o $inputs/samply.json.gz $1}
    script=${inferno_perf:+${inferno:+perf script -i $1 2>/dev/null | $inferno_perf 2>/dev/null | $inferno}}
    if perf evlist -v -i "$1" 2>/dev/null | grep -q STACK_USER; then
        row "${1##*/} --no-inline" "$1" "flamec -q --no-inline $1" samply "$import"
        import=
    fi
    row "${1##*/}" "$1" "flamec -q $1" samply "$import" 'perf script | inferno' "$script"
}

file_rows() {
    case $(flamec -q -f info "$1" | awk '$1 == "format:" { print $2 }') in
    folded) folded_row "$1" ;;
    jfr) jfr_rows "$1" ;;
    perf-data) perf_data_rows "$1" ;;
    perf)
        row "${1##*/}" "$1" "flamec $1" inferno "$(collapse_and_draw "$inferno_perf" "$inferno" "$1")" \
            Perl "$(collapse_and_draw "$perl_perf" "$perl" "$1")" 'wc -l' "wc -l $1"
        ;;
    dtrace)
        row "${1##*/}" "$1" "flamec $1" inferno "$(collapse_and_draw "$inferno_dtrace" "$inferno" "$1")" 'wc -l' "wc -l $1"
        ;;
    xctrace)
        row "${1##*/}" "$1" "flamec $1" inferno "$(collapse_and_draw "$inferno_xctrace" "$inferno" "$1")" 'wc -l' "wc -l $1"
        ;;
    *) row "${1##*/}" "$1" "flamec $1" 'wc -l' "wc -l $1" ;;
    esac
}

part_folded() {
    heading 'Folded stacks to an SVG'
    for name in service sorted raw native small; do folded_row "$(input $name.folded)"; done
    service=$(input service.folded) before=$(input service-before.folded)
    options_rows "$service"
    row 'service.folded --diff' "$service" "flamec --diff $before $service" \
        inferno "$(collapse_and_draw "$inferno_diff" "$inferno" "$before $service")"
}

part_interfaces() {
    heading 'Pipes, gzip and the library'
    service=$(input service.folded)
    pipe_row "$service" "$inferno"
    pipe_row "$(input perf.txt)"
    pipe_row "$(input copies.jfr)"
    packed=$(input service.folded.gz)
    row "${packed##*/}" "$packed" "flamec $packed" 'gzip -dc | inferno' "${inferno:+gzip -dc $packed | $inferno}"
    for packed in "$(input perf.txt.gz)" "$(input copies.jfr.gz)"; do
        row "${packed##*/}" "$packed" "flamec $packed" 'gzip -dc | wc -l' "gzip -dc $packed | wc -l"
    done
    row 'library, service.folded' "$service" "library $service" 'the program' "flamec $service"
    row 'library, a million stacks' /dev/null library
}

other_formats='perf.txt dtrace.txt bcc.txt stap.txt bpftrace.txt gdb.txt ljp.txt sample.txt
    instruments.txt vtune.csv v8.cpuprofile pprof.pb visualvm.csv visualvm.xml visualvm.html visualvm.nps
    visualvm.npss hprof.txt jstack.txt
    speedscope.json trace.json firefox.json v8.heapprofile d3.json jstack.json
    eu-stack.txt lldb.txt goroutines.txt go-heap.txt async-profiler.txt xctrace.xml
    inferno.svg async-profiler.html callgrind.out cprofile.prof'

part_readers() {
    heading 'The other readers'
    jfr_rows "$(small_jfr)"
    for name in copies.jfr $other_formats service.folded.svg; do
        file_rows "$(input "$name")"
    done
}

# under_cap KILOBYTES FILE: prints how flamec ends when it may have only that much address space.
under_cap() {
    # shellcheck disable=SC3045 # dash, bash and macOS's sh all have it
    if message=$(ulimit -v "$1" && flamec -q "$2" 2>&1 >/dev/null); then
        echo graph
    else
        echo "exit $?, ${message##*: }"
    fi
}

# Each input is up to 4 GB, so it is kept only for its row.
part_tenfold() {
    printf '\n%s\n%-22s %8s %9s %9s %9s %9s   %s\n' 'At ten times the size' '' 'in MB' ms 'times' 'peak MB' 'times' \
        'in 300 MB'
    mkdir -p "$inputs/tenfold"
    for name in service.folded native.folded $other_formats; do
        usual=$(input "$name") large=$inputs/tenfold/$name
        generate "$large" 10
        outcome=$(under_cap 300000 "$large")
        if flamec -q "$large" 2>"$inputs/refusal" >/dev/null; then
            measure 0 1 "flamec $usual" "flamec $large" | awk -v name="$name" -v bytes="$(wc -c <"$large")" -v outcome="$outcome" '
                NR == 1 { time = $2; peak = $3 }
                NR == 2 { printf "%-22s %8.0f %9.0f %9.1f %9.0f %9.1f   %s\n", name, bytes / 1e6, $2, $2 / time, $3 / 1e3, $3 / peak, outcome }'
        else
            printf '%-22s refused: %s\n' "$name" "$(sed 's/.*: //' "$inputs/refusal")"
        fi
        rm "$large"
    done
}

part_day() {
    heading 'A JFR recording of 24 hours and 50 million samples'
    day=$(input day.jfr)
    row day.jfr "$day" "flamec $day -o $inputs/day.svg" 'wc -l' "wc -l $day"
    echo "Its graph has $(($(wc -c <"$inputs/day.svg") / 1000)) kB."
}

# recorded_rows NAME ARGUMENT...: has perf record that, if it has not yet.
recorded_rows() {
    recording=$inputs/$1.data
    shift
    [ -f "$recording" ] || (cd "$inputs" && perf record -q -e cpu-clock -m 1024 -o "$recording" "$@" >/dev/null)
    perf_data_rows "$recording"
}

part_perf_data() {
    heading 'perf.data to an SVG'
    if ! perf record -q -e cpu-clock -o "$inputs/probe.data" true 2>/dev/null; then
        echo 'perf is missing, or may not record here.'
        return
    fi
    programs=$samples/../tests/perfdata/programs
    [ -f "$inputs/orders" ] || g++ -O2 -g -pthread -fno-omit-frame-pointer "$programs/orders.cpp" -o "$inputs/orders"
    recorded_rows orders-fp -F 20000 -g ./orders 4000
    recorded_rows orders-dwarf -F 2000 --call-graph dwarf ./orders 1300
    recorded_rows node-fp -F 20000 -g node --perf-basic-prof "$programs/orders.js" 3000
    recorded_rows node-dwarf -F 2000 --call-graph dwarf node --perf-basic-prof "$programs/orders.js" 1200
}

part_writers() {
    heading 'Filters and writers on service.folded'
    service=$(input service.folded)
    for arguments in '--include Ledger' '--exclude TokenToken' --no-idle '--focus Ledger' '--hide Ledger' \
        '--rename s/Ledger/Book/g' --simple-names --short-packages --fold-recursion --reverse '--sort name' \
        --static '-f html' "-o $inputs/out.svgz" '-f folded' '-f json' '-f tree' '-f top' '-f term' '-f dot' '-f info'; do
        row "$(echo "$arguments" | sed 's| /.*/| |')" "$service" "flamec $arguments $service" 'plain SVG' "flamec $service"
    done
}

part_terminal() {
    printf '\n%s\n%-34s %8s %10s %10s\n' 'The terminal viewer on service.folded' '' keys 'median ms' 'longest ms'
    keys "$(input service.folded)" 'Ledger.*Token|Cache'
}

mkdir -p "$inputs"
echo "$(flamec --version) on $(uname -sm), $(getconf _NPROCESSORS_ONLN) cores. Output is discarded."
echo "Medians of $singles single runs, each after a pause, and of $runs repeats."
if [ $# -gt 0 ]; then
    heading 'The given files'
    for file in "$@"; do
        file_rows "$file"
        if flamec -q -f info "$file" | grep -q '^format: *folded'; then options_rows "$file"; fi
        pipe_row "$file"
    done
else
    for part in ${PARTS:-folded interfaces readers day perf_data writers terminal tenfold}; do "part_$part"; done
fi
