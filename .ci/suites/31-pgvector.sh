# shellcheck shell=bash
# conda-forge's pgvector brings a Postgres of its own. It goes where the database user can read it, unlike root's cache.
cache=$(mktemp -d)
on_exit rm -rf "$cache"
chmod a+rx "$cache"
XDG_CACHE_HOME=$cache conda_install pgvector
start_postgres "$(dirname "$(command -v initdb)")"
# Fails the suite if the extension is missing, where the tests would only skip.
psql "$TEST_DATABASE_URL" --quiet --command 'CREATE EXTENSION vector'
npx vitest run test/memory
