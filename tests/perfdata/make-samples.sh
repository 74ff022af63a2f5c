#!/bin/sh
# Makes the binaries here and the recordings in samples/perf-data anew, on x86-64 with perf, g++, clang and lld.
# The tests have the binaries' addresses and the recordings' totals, and must then be brought up to date.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
samples=$here/../../samples/perf-data
mkdir /tmp/shop
trap 'rm -rf /tmp/shop' EXIT
cd /tmp/shop
cp "$here/shop.cpp" .

flags='-O2 -g -fno-exceptions -fasynchronous-unwind-tables -nostdlib -Wl,--build-id,-z,max-page-size=4096'
# shellcheck disable=SC2086 # lists of flags
{
    g++ $flags -DLIBRARY -shared -fPIC shop.cpp -o libtax.so
    g++ $flags -fno-omit-frame-pointer shop.cpp -L. -ltax -Wl,-rpath,/tmp/shop -o shop
    arm="clang++ --target=aarch64-linux-gnu -fuse-ld=lld -mbranch-protection=pac-ret $flags"
    $arm -DLIBRARY -shared -fPIC shop.cpp -o libtax-arm64.so
    $arm -pie shop.cpp -L. -ltax-arm64 -o shop-arm64
}
objcopy --only-keep-debug shop shop.debug
objcopy --strip-all --add-gnu-debuglink=shop.debug shop shop-stripped
objcopy --strip-debug shop.debug symbols
xz symbols
objcopy --strip-all --add-section .gnu_debugdata=symbols.xz shop shop-mini
cp shop shop.debug shop-stripped shop-mini shop-arm64 libtax.so "$here/bin"

# The tests use this folder as perf's build-id cache.
rm -rf "$here/bin/.build-id"
for file in shop libtax.so; do
    folder=$here/bin/.build-id/$(readelf -n $file | sed -n 's|.*Build ID: \(..\)|\1/|p')
    mkdir -p "$folder"
    ln -s "../../../$file" "$folder/elf"
done

record='perf record -q -N --no-bpf-event -e cpu-clock:u -c 1000000'
$record -g -o fp.data ./shop
$record --call-graph dwarf,256 -z --buildid-mmap -o dwarf-zstd.data ./shop
$record -g --buildid-mmap -o - ./shop >pipe.data
install -m 644 ./*.data "$samples"
