#!/bin/sh
# Type-checks the viewer and lints all JavaScript. Run it as `npm run lint`, which puts the tools on PATH.
set -eu
cd "$(dirname "$0")/../.."
config=tests/viewer/eslint.config.js

tsc -p tests/viewer
eslint -c $config --no-error-on-unmatched-pattern templates/viewer tests/viewer 'bench/*.js'
