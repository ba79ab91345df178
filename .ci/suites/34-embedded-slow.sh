# shellcheck shell=bash
# What differs on the embedded database, and is too slow for `npm test`.
run_tests test/bad-input/limits test/database/embedded.test test/history/cascade test/jobs/erasure test/sign-in/code-flow test/webhooks/events test/start/{failures,shutdown}
