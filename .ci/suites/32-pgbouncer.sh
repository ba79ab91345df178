# shellcheck shell=bash
# Every test, behind PgBouncer in transaction mode, as a user who may create databases and is no superuser.
# TEST_FILES narrows it: TEST_FILES=test/watch .ci/run pgbouncer
apt_install pgbouncer
start_postgres
psql "$TEST_DATABASE_URL" --quiet --command 'CREATE ROLE stateboard LOGIN CREATEDB'
# For the test that tampers with the audit log. The server never sets it.
psql "$TEST_DATABASE_URL" --quiet --command 'GRANT SET ON PARAMETER session_replication_role TO stateboard'
export TEST_DATABASE_URL=${TEST_DATABASE_URL/postgres@/stateboard@}
database_port=$(node -p 'new URL(process.env.TEST_DATABASE_URL).port')

pooler=$(mktemp -d)
on_exit rm -rf "$pooler"
chmod a+rx "$pooler"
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
deadline=$((SECONDS + 60))
until pg_isready --quiet --dbname "$TEST_POOLER_URL"; do
  ((SECONDS < deadline)) || { cat "$pooler/log" >&2 && exit 1; }
  sleep 0.2
done

read -ra files <<<"${TEST_FILES:-}"
npx --no vitest run "${files[@]}"
