# shellcheck shell=bash
start_postgres
npm test
