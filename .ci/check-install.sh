#!/bin/sh
# Installs the last commit from its archive, from a clone and from a .deb, outside the checkout, and uses it.
set -eu
checkout=$PWD
sample=$checkout/samples/jfr/shop.jfr
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

draws() {
    "$@" >graph.svg
    grep -q '<title>all (' graph.svg
}

check_library() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```c$/,/^```$/p' "$checkout/docs/library.md" | sed '/^```/d' >example.c
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    # shellcheck disable=SC2046 # lists of flags
    cc -Wall -Wextra -Werror example.c $(pkg-config --cflags --libs flamec) -o shared-example
    draws env LD_LIBRARY_PATH="$1/lib" ./shared-example "$sample"
    # shellcheck disable=SC2046
    cc example.c $(pkg-config --cflags flamec) "$1/lib/libflamec.a" -Wl,--as-needed $(pkg-config --static --libs flamec) \
        -o static-example
    draws ./static-example "$sample"
    if nm -g --defined-only "$1/lib/libflamec.a" | grep ' [A-Z] ' | grep -v ' flamec_'; then
        echo 'libflamec.a exports the names above' >&2
        exit 1
    fi
}

check_manual() {
    man --warnings -l "$1/share/man/man1/flamec.1" 2>warnings | grep -e --fold-recursion >/dev/null
    [ ! -s warnings ] || { cat warnings >&2; exit 1; }
    # shellcheck disable=SC2016 # for bash to expand
    [ "$(bash -c '. "$0"; COMP_WORDS=(flamec -f t); COMP_CWORD=2; _flamec; echo "${COMPREPLY[@]}"' \
        "$1/share/bash-completion/completions/flamec")" = 'tree top term tui' ]
    zsh -n "$1/share/zsh/site-functions/_flamec"
    fish -c "source $1/share/fish/vendor_completions.d/flamec.fish; complete -C 'flamec --sort n'" | grep -q '^name'
}

make -s dist BUILD="$work/dist"
cd "$work"
tar -xzf dist/flamec-*.tar.gz
# The archive must build where there is no esbuild.
ESBUILD=false make -s -C flamec-*/ install-flamegraph-pl PREFIX="$work/prefix"
draws prefix/bin/flamec "$sample"
grep -q attachShadow graph.svg
draws prefix/bin/flamegraph.pl --color=java "$sample"
check_library "$work/prefix"
check_manual "$work/prefix"
make -s -C flamec-*/ uninstall PREFIX="$work/prefix"
if find prefix ! -type d | grep .; then
    echo 'uninstall left the files above' >&2
    exit 1
fi

git clone -q "$checkout" clone
make -s -C clone install DESTDIR="$work/staged"
draws staged/usr/local/bin/flamec "$sample"
make -s -C clone deb
dpkg-deb -x clone/build/flamec_*.deb unpacked
draws unpacked/usr/bin/flamec "$sample"
echo 'Installed from the archive, a clone and the .deb.'
