# shellcheck shell=bash
# First, so that in a fresh clone it also shows that `npm test` sets itself up.
npm test
