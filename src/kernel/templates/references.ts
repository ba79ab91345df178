import type { Draft } from "../commit/draft.js";
import { FieldCopy } from "../fields/records.js";
import { splitArray } from "../json/index.js";
import { artifactNamedBy } from "../references/artifact.js";
import { joinKey, splitKey } from "../state/records.js";
import { isListReducer } from "../workflow/spec-schema.js";
import type { Rewritten } from "./fields.js";
import { recordMoves } from "./records.js";
import { type PathChange, type Step, changeOfPath } from "./steps.js";
import { patchedText, requireRuleAt } from "./values.js";

/** Tells where what tasks, proposals and approvals cite has gone. */
export class References {
  constructor(
    private readonly draft: Draft,
    private readonly steps: readonly Step[],
    readonly rewritten: Rewritten,
  ) {}

  changeOf(reference: string): PathChange | undefined {
    return artifactNamedBy(reference) === undefined ? changeOfPath(this.steps, reference) : undefined;
  }

  /** A deleted path stays as it is. */
  pathOf(reference: string): string {
    return this.changeOf(reference)?.to ?? reference;
  }

  /** A version that was current stays current. */
  cite([reference, version]: readonly [string, number]): [string, number] {
    if (this.rewritten.get(reference) !== version) return [this.pathOf(reference), version];
    return [this.pathOf(reference), this.changeOf(reference)?.to === undefined ? 0 : this.draft.seq];
  }

  /** Stores a value that is meant for a field, patched, under the field's new path. Gives its key. */
  async migrateCopy(key: string): Promise<string> {
    const { draft } = this;
    const [path = "", ...owner] = splitKey(key);
    const [to, { patches = [], moves = [] } = {}] = [this.pathOf(path), this.changeOf(path)];
    const patch = (text: string): Promise<string> => patchedText(draft, to, text, patches);
    let value = (await draft.state.get(FieldCopy, key))?.value;
    if (value?.startsWith("[") && isListReducer(requireRuleAt(draft, to).reducer)) {
      const items: string[] = [];
      for (const item of splitArray(value)) items.push(await patch(item));
      value = `[${items.join(",")}]`;
    } else if (value !== undefined) value = await patch(value);
    // The old copy stays: the audit log shows it for the commit that stored it.
    const moved = joinKey(to, ...owner, String(draft.seq));
    await draft.put(FieldCopy, moved, { meta: {}, value });
    await recordMoves(draft, moves);
    return moved;
  }
}
