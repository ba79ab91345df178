# shellcheck shell=bash
# The API's tests, with their project in a schema of its own.
# TEST_FILES chooses other files: TEST_FILES=test/tasks .ci/run isolated
start_postgres

# One file or more for each kind of table, background work and streamed reply.
files=(
  test/artifacts/content
  test/audit/tampering
  test/budgets/quotas
  test/compatibility/backup
  test/database/statements
  test/fields/idempotency
  test/history/{erase,history}
  test/memory/{search,transfer}
  test/queries/workflows
  test/tasks/claims
  test/templates/bulk
  test/tokens/tokens
  test/transfer/round-trip
  test/watch/stream
  test/webhooks/events
)
[[ -z ${TEST_FILES:-} ]] || read -ra files <<<"$TEST_FILES"
TEST_ISOLATED=1 run_tests "${files[@]}"
