import { z } from "zod";
import { type Records, collect } from "../state/snapshot.js";
import { Move } from "../templates/records.js";

const movedCopySchema = z
  .object({
    path: z.string(),
    beforeSeq: z
      .int()
      .optional()
      .describe("They left it in this commit. What it has held since is another field's."),
  })
  .meta({ id: "MovedCopy" });

export const movedCopiesSchema = z
  .array(movedCopySchema)
  .optional()
  .describe("The paths that migrations moved its values to or from. They are erased there too.");

export type MovedCopy = z.infer<typeof movedCopySchema>;

/** Where migrations took the values that the path has held, and where those came from. */
export async function movedCopiesOf(state: Records, path: string): Promise<MovedCopy[]> {
  const moves = (await collect(state.scan(Move))).map(({ meta }) => meta).sort((a, b) => a.seq - b.seq);
  const ends = new Map<string, number>();
  const note = (at: string, end: number) => ends.set(at, Math.max(end, ends.get(at) ?? 0));

  // A Set's iterator also visits what is added while it runs.
  const onward = new Set(moves.filter(({ from }) => from === path));
  for (const { to, seq } of onward) {
    const next = moves.filter((move) => move.from === to && mayFollow(seq, move.seq));
    const end = next.find((move) => move.seq > seq)?.seq ?? Infinity;
    note(to, end);
    for (const move of next) if (move.seq <= end) onward.add(move);
  }
  const back = new Set(moves.filter(({ to }) => to === path));
  for (const { from, seq } of back) {
    note(from, seq);
    for (const move of moves) if (move.to === from && mayFollow(move.seq, seq)) back.add(move);
  }
  ends.delete(path);
  return [...ends].map(([at, end]) => ({ path: at, beforeSeq: end === Infinity ? undefined : end }));
}

/** All the moves that a fork took over are in its first commit, so their order is unknown. */
function mayFollow(earlier: number, later: number): boolean {
  return earlier < later || (earlier === 1 && later === 1);
}
