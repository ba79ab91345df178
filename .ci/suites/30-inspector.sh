# shellcheck shell=bash
apt_install chromium firefox-esr
npm run test:inspector
# The decisions again, with the browser on one server and the agents on another.
start_postgres
npm run test:inspector -- deciding
