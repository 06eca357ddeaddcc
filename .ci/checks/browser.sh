#!/usr/bin/env bash
# Lints and type-checks the page of `inarow web`, then uses it in headless Chromium and Firefox.
set -euo pipefail
. .ci/install.sh

need_debian npm
need_debian chromium
need_debian firefox-esr
npm ci --prefix .ci --silent --no-audit --no-fund
.ci/node_modules/.bin/eslint --config .ci/eslint.config.js src/ui/web .ci/checks/browser
.ci/node_modules/.bin/tsc --project .ci

# The two browsers run side by side, and Firefox reports second.
report=$(mktemp)
trap 'cat "$report"; rm "$report"' EXIT
TEST_BROWSER=firefox-esr node --test-reporter=spec .ci/checks/browser/all.js >"$report" 2>&1 &
status=0
node --test-reporter=spec .ci/checks/browser/all.js || status=$?
wait $! && exit "$status"
