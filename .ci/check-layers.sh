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
check profile base
check read base io profile
check reshape base profile
check layout base profile
check write base io profile layout
check api base read reshape write
check cli base
check manual cli
exit $status
