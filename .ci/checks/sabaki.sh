#!/usr/bin/env bash
# Whole games and analysis through Sabaki's own GTP client.
set -euo pipefail
. .ci/install.sh

need_debian npm
cd .ci
npm ci --silent --no-audit --no-fund
npx eslint eslint.config.js checks/sabaki.js
node checks/sabaki.js
