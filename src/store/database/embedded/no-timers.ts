import type { Extension } from "@electric-sql/pglite";

type Instantiate = (imports: { env: Record<string, unknown> }, done: unknown) => unknown;

/**
 * Keeps Postgres's timeouts from firing. They cannot interrupt a statement here, and one that
 * fires between statements (`idle_in_transaction_session_timeout`) sends PGlite into an endless
 * loop. Like the disk sync, this relies on internals of the pinned version.
 */
export const noTimers: Extension = {
  name: "no-timers",
  setup(_pglite, options: { instantiateWasm: Instantiate }) {
    const instantiateWasm: Instantiate = (imports, done) => {
      imports.env._setitimer_js = () => 0;
      return options.instantiateWasm(imports, done);
    };
    return Promise.resolve({ emscriptenOpts: { ...options, instantiateWasm } });
  },
};
