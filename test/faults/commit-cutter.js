/**
 * Finds, in what servers send to Postgres, the request that makes new audit entries durable, and cuts its connection.
 * That request is a `COMMIT` on the "locked" path, and the lone statement itself on the "guarded" path.
 */
export function commitCutter() {
  const armed = new Map();

  function fire(path) {
    const verdict = armed.get(path);
    armed.delete(path);
    return verdict;
  }

  function newJudge() {
    let inTransaction = false;
    let wrote = false;
    return (chunk) => {
      if (chunk.includes("BEGIN ISOLATION")) [inTransaction, wrote] = [true, false];
      if (chunk.includes('"correlation_id":"')) {
        if (!inTransaction) return fire("guarded");
        wrote = true;
      }
      const commits = chunk.includes("COMMIT\0");
      if (commits || chunk.includes("ROLLBACK\0")) inTransaction = false;
      return commits && wrote ? fire("locked") : undefined;
    };
  }

  return { newJudge, arm: (path, verdict) => armed.set(path, verdict), isArmed: (path) => armed.has(path) };
}
