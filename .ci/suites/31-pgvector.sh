# shellcheck shell=bash
# Postgres and its extension must share a prefix, and the database user must be able to read it.
prefix=$(mktemp -d)
on_exit rm -rf "$prefix"
chmod a+rx "$prefix"
micromamba create --yes --quiet --prefix "$prefix/env" --override-channels --channel conda-forge postgresql 'pgvector>=0.8'
start_postgres "$prefix/env/bin"
# Fails the suite if the extension is missing, where the tests would only skip.
"$prefix/env/bin/psql" "$TEST_DATABASE_URL" --quiet --command 'CREATE EXTENSION vector'
npx vitest run test/memory
