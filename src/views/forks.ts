import { z } from "zod";
import type { Actor } from "../kernel/access/actor.js";
import { type Ancestor, forkTopic } from "../kernel/history/origin.js";
import { projectLinks } from "../store/reading/project-links.js";
import type { Reading, Store } from "../store/store.js";
import { type Listed, cursorNumber, cursorText, decodeCursor } from "./page.js";
import { unlessGone } from "./workflows.js";

/** The forks of a workflow, and theirs in turn, that the actor is a member of, oldest first. */
export async function* findForks<Item>(
  store: Store,
  actor: Actor,
  { of, cursor }: { of: Ancestor; cursor?: string | undefined },
  describe: (reading: Reading) => Promise<Item>,
): AsyncIterable<Listed<Item>> {
  const after = decodeCursor(cursor, z.tuple([cursorText, cursorNumber]));
  for await (const links of projectLinks(store.database, actor.project, forkTopic(of), { after })) {
    for (const { workflow, entry, pk } of links) {
      const item = await unlessGone(store.readPinned({ actor, workflow }, describe));
      if (item !== undefined) yield { item, position: [entry, pk] };
    }
  }
}
