#!/usr/bin/env bash
# Lints and type-checks the page, then uses it in headless Chromium and Firefox, on both transports.
set -euo pipefail
. .ci/install.sh

need_debian npm
need_debian chromium
need_debian firefox-esr
npm ci --prefix .ci --silent --no-audit --no-fund
.ci/node_modules/.bin/eslint --config .ci/eslint.config.js src/ui/web .ci/checks/browser
.ci/node_modules/.bin/tsc --project .ci
.ci/node_modules/.bin/tsc --project .ci/tsconfig.workers.json

report=$(mktemp)
trap 'cat "$report"; rm "$report"' EXIT
node --test-reporter=spec .ci/checks/browser/catalogs.js

# The scenarios are dealt out to the four pairs of a browser and a transport. With $ALL set, each pair gets all.
# usage: scenarios BROWSER QUARTER_FOR_THE_SERVER QUARTER_FOR_THE_SITE
scenarios() {
    [ -z "${ALL:-}" ] || set -- "$1" "" ""
    TEST_BROWSER=$1 QUARTER=$2 node --test-reporter=spec .ci/checks/browser/all.js &&
        TEST_BROWSER=$1 QUARTER=$3 SITE="$SITE_FOLDER" node --test-reporter=spec .ci/checks/browser/all.js
}

# The two browsers run side by side, and Firefox reports second.
scenarios firefox-esr 1 3 >"$report" 2>&1 &
status=0
scenarios chromium 2 0 || status=$?
wait $! && exit "$status"
