#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that are missing.
set -eu

if ! command -v apt-get >/dev/null; then
    echo 'This installs packages with apt-get. docs/install.md lists those for Fedora and Homebrew.' >&2
    exit 1
fi

is_there() {
    case $1 in
    # These often come from elsewhere: a version manager, a snap, or Chrome.
    nodejs) command -v node ;;
    npm) command -v npm ;;
    esbuild) command -v "${ESBUILD:-esbuild}" ;;
    chromium) command -v "${CHROMIUM:-chromium}" || command -v chromium-browser || command -v google-chrome ;;
    firefox-esr) command -v "${FIREFOX:-firefox-esr}" || command -v firefox ;;
    *) dpkg-query -W -f '${db:Status-Status}\n' "$1" | grep -x installed ;;
    esac
} >/dev/null 2>&1

for package; do
    shift
    is_there "$package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

as_root apt-get update -qq
for package; do
    shift
    # Ubuntu's name for it.
    if [ "$package" = chromium ] && apt-cache policy chromium-browser | grep -q 'Candidate: [0-9]'; then
        package=chromium-browser
    fi
    set -- "$@" "$package"
done
echo "Installing: $*"
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
