# shellcheck shell=bash
npm run test:packaging
