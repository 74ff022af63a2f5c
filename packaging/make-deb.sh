#!/bin/sh
# make-deb.sh BUILD VERSION: packs the files that `make deb` has installed under BUILD/deb/root.
set -eu
cd "$1/deb"
architecture=$(dpkg --print-architecture)
strip root/usr/bin/flamec
strip --strip-debug root/usr/lib/libflamec.a root/usr/lib/libflamec.so.*
gzip -9n root/usr/share/man/man1/flamec.1
mv root/usr/share/zsh/site-functions root/usr/share/zsh/vendor-completions
mv root/usr/share/doc/flamec/LICENSE root/usr/share/doc/flamec/copyright

# dpkg-shlibdeps runs only in what looks like a source package.
mkdir debian root/DEBIAN
touch debian/control
depends=$(dpkg-shlibdeps -O root/usr/bin/flamec)
# It cannot see the libraries that flamec opens when an input needs them.
depends="$depends, libarchive13t64 | libarchive13, libisal2, libdw1t64 | libdw1, libzstd1, liblzma5, libncursesw6"
cat >root/DEBIAN/control <<END
Package: flamec
Version: $2
Architecture: $architecture
Maintainer: The flamec authors
Section: devel
Priority: optional
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: ${depends#*=}
Description: flame graph renderer
 Draws folded stacks, perf, JFR, VisualVM, pprof and other profiles as one
 self-contained, interactive SVG.
END
echo 'activate-noawait ldconfig' >root/DEBIAN/triggers
dpkg-deb --root-owner-group --build root "../flamec_$2_$architecture.deb"
