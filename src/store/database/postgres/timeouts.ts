/** To connect, or to wait for a free connection of the pool. */
export const CONNECT_TIMEOUT_MS = 5_000;
export const KEEP_ALIVE_MS = 10_000;
/** How long past a statement's own timeout we wait before calling the connection dead. */
export const ANSWER_GRACE_MS = 2_000;

/** The lock wait outlasts the idle limit, so a waiter gets the lock that a frozen server held. */
export const WRITE_TIMEOUTS = { idleMs: 5_000, lockMs: 7_000, statementMs: 10_000 } as const;
export const SNAPSHOT_TIMEOUTS = { idleMs: 60_000, lockMs: 7_000, statementMs: 60_000 } as const;

/** While work waits and nothing at all answers: a probe after one second, and an outage after four. */
export const SILENCE = { tickMs: 250, ticksToProbe: 4, ticksToGiveUp: 16 } as const;
