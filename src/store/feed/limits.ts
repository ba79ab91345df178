/** `docs/watch.md` states these. A request that waits is an event stream or a long poll. */
export const feedLimits = {
  waitSeconds: 300,
  waitingPerServer: 20_000,
  waitingPerProject: 15_000,
  waitingPerToken: 10_000,
  pollSeconds: 1,
  keepAliveSeconds: 15,
  stalledSeconds: 30,
} as const;
