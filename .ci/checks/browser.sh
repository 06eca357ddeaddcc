#!/usr/bin/env bash
# Lints and type-checks the page of `inarow web`, then plays on it in headless Chromium.
set -euo pipefail
. .ci/install.sh

need_debian npm
need_debian chromium
npm ci --prefix .ci --silent --no-audit --no-fund
.ci/node_modules/.bin/eslint --config .ci/eslint.config.js src/ui/web/page .ci/checks/browser
.ci/node_modules/.bin/tsc --project .ci
node --test-reporter=spec .ci/checks/browser/games.js
