# shellcheck shell=bash
# Behind PgBouncer in transaction mode, as a user who may create databases and is no superuser.
# TEST_FILES chooses other files: TEST_FILES=test/tasks .ci/run pgbouncer
apt_install pgbouncer
start_postgres
psql "$TEST_DATABASE_URL" --quiet --command 'CREATE ROLE stateboard LOGIN CREATEDB'
# For the test that tampers with the audit log. The server never sets it.
psql "$TEST_DATABASE_URL" --quiet --command 'GRANT SET ON PARAMETER session_replication_role TO stateboard'
export TEST_DATABASE_URL=${TEST_DATABASE_URL/postgres@/stateboard@}
database_port=$(node -p 'new URL(process.env.TEST_DATABASE_URL).port')

pooler=$(scratch_directory)
pooler_port=$(free_port)
echo '"stateboard" ""' >"$pooler/users"
cat >"$pooler/pgbouncer.ini" <<INI
[databases]
* = host=127.0.0.1 port=$database_port

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $pooler_port
unix_socket_dir =
auth_type = trust
auth_file = $pooler/users
pool_mode = transaction
max_client_conn = 500
; Takes turns among its connections, which exposes any reliance on a session.
server_round_robin = 1
INI
chmod a+r "$pooler"/*

# PgBouncer refuses to run as root.
user=()
((EUID != 0)) || user=(--user=postgres)
/usr/sbin/pgbouncer "${user[@]}" "$pooler/pgbouncer.ini" 2>"$pooler/log" &
on_exit kill "$!"
export TEST_POOLER_URL="postgres://stateboard@127.0.0.1:$pooler_port/postgres"
wait_until "$pooler/log" pg_isready --quiet --dbname "$TEST_POOLER_URL"

# What relies on a session, a lock, a notification, a long transaction or a privilege.
files=(
  test/audit/tampering
  test/compatibility/{backup,upgrade}
  test/database/{conformance,migrate,postgres-}
  test/durability/concurrency
  test/fields/idempotency
  test/history/{erase,forks,psql-views}
  test/jobs/{erasure,runner}
  test/memory/search
  test/messages/messages
  test/schemas/{live,move}
  test/tasks/claims
  test/transfer/round-trip
  test/watch/stream
)
[[ -z ${TEST_FILES:-} ]] || read -ra files <<<"$TEST_FILES"
run_tests "${files[@]}"
