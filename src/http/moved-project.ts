import { Refusal } from "../kernel/refusal.js";
import { DatabaseUnavailable } from "../store/database/index.js";
import type { Call } from "./call.js";

/**
 * Call it before sending what was read. The project may have left the shared schema since the request began, and then
 * what was not found there is not missing. Mostly this costs nothing: see `Placements`.
 */
export function refuseIfMoved({ store, request }: Call, failure?: unknown): Promise<void> | undefined {
  const project = request.identity?.project;
  const { placements } = store;
  if (project === undefined || store !== store.shared || placements.isSurelyShared(project)) return undefined;
  if (failure instanceof DatabaseUnavailable) return undefined;
  return placements.refresh().then(
    () => {
      const { moved, moving } = placements.of(project) ?? {};
      // A write that succeeded before the move has ended is moved too.
      if (moved || (moving && failure !== undefined)) throw cutOff(request);
    },
    (cause: unknown) => {
      throw new DatabaseUnavailable("it did not say where the project is", { outcomeUnknown: true, cause });
    },
  );
}

/** For each piece of a streamed body. Storing it would wait for the move's locks, on a connection that others need. */
export function refuseIfMoving({ store, request, actor }: Call): void {
  if (store.placements.moving.includes(actor.project)) throw cutOff(request);
}

/** The pieces of a reply that is read as it is sent. It fails where a move would have cut it short. */
export async function* untilMoved<Piece>(call: Call, pieces: AsyncIterable<Piece>): AsyncIterable<Piece> {
  try {
    for await (const piece of pieces) {
      await refuseIfMoved(call);
      yield piece;
    }
  } catch (error) {
    await refuseIfMoved(call, error);
    throw error;
  }
  await refuseIfMoved(call);
}

function cutOff({ method }: Call["request"]): Refusal {
  const outcomeUnknown = method !== "GET";
  const fix = outcomeUnknown ? "Retry with the same Idempotency-Key." : "Retry.";
  const detail = `The project was being moved to a schema of its own during this request. ${fix}`;
  return new Refusal("unavailable", detail, { outcomeUnknown });
}
