# shellcheck shell=bash
# Each example checks its own outcome.
npm run example:research
npm run example:blackboard
npm run example:refund
npm run example:webhooks
