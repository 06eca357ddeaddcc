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

# Each scenario meets both browsers and both transports. With $ALL set, it meets all four pairs.
# usage: scenarios BROWSER HALF_FOR_THE_SERVER
scenarios() {
    local halves=("$2" $((1 - $2)))
    [ -z "${ALL:-}" ] || halves=("" "")
    TEST_BROWSER=$1 HALF=${halves[0]} node --test-reporter=spec .ci/checks/browser/all.js &&
        TEST_BROWSER=$1 HALF=${halves[1]} SITE="$SITE_FOLDER" node --test-reporter=spec .ci/checks/browser/all.js
}

# The two browsers run side by side, and Firefox reports second.
scenarios firefox-esr 0 >"$report" 2>&1 &
status=0
scenarios chromium 1 || status=$?
wait $! && exit "$status"
