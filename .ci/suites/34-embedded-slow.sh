# shellcheck shell=bash
# What differs on the embedded database, and is too slow for `npm test`.
run_tests test/bad-input/limits test/database/embedded.test test/jobs/erasure test/webhooks/events test/start/{failures,shutdown}
