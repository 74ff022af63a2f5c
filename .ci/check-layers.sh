#!/bin/sh
# Each folder of src/ may include only from itself and the folders listed for it.
set -eu
status=0
check() {
    folder=$1
    shift
    allowed=$(echo "$folder" "$@" | tr ' ' '|')
    if grep -rn '#include "[a-z]*/' "src/$folder" | grep -vE "#include \"($allowed)/"; then status=1; fi
}
check base
check io base
check symbols base io
check profile base
check view base profile
check reshape base profile view compare
check layout base profile view
check compare base profile view layout
check stored base io profile view layout
check read base io profile stored symbols
check write base io profile view layout compare stored
check api base io profile view layout read reshape write
check tui base
check cli base tui
check manual cli
exit $status
