# shellcheck shell=bash
# Search by meaning, on conda-forge's Postgres, which has the extension.
conda_install postgresql 'pgvector>=0.8'
POSTGRES_BIN=$(dirname "$(command -v initdb)") start_postgres
# Fails the suite if the extension is missing, where the tests would only skip.
psql "$TEST_DATABASE_URL" --quiet --command 'CREATE EXTENSION vector'
run_tests test/memory
run_tests test/schemas/move --testNamePattern embeddings
