import { contextLimits } from "../../kernel/limits.js";

/** The tool calls that a chat item makes, and those that it answers. */
export interface CallIds<Id> {
  readonly calls: readonly Id[];
  readonly results: readonly Id[];
}

const ID_MEMBERS = ["tool_call_id", "call_id", "tool_use_id", "toolCallId", "toolUseId"];
const CALL_MEMBERS = ["arguments", "args", "input", "function"];
const RESULT_MEMBERS = ["output", "result", "content", "response"];
const DEEPEST = 4;

export interface FoundCalls extends CallIds<string> {
  /** The parts of the item that are a call or a result. */
  readonly objects: ReadonlySet<unknown>;
}

/** Reads the forms of OpenAI, Anthropic, Gemini, Bedrock, LangChain, AutoGen and the AI SDK. */
export function callsIn(itemText: string, parsed?: unknown): FoundCalls | undefined {
  if (!/^[[{]/.test(itemText) || !/call|tool|function|"arguments"/i.test(itemText)) return undefined;
  const [calls, results, objects] = [new Set<string>(), new Set<string>(), new Set<unknown>()];
  const visit = (value: unknown, parentKey: string, depth: number): void => {
    if (typeof value !== "object" || value === null || depth > DEEPEST) return;
    const object = value as Record<string, unknown>;
    const has = (member: string): boolean => member in object;
    const named = ID_MEMBERS.map((member) => object[member]).find((id) => typeof id === "string");
    const isGemini = /^function_?(?:call|response)$/i.test(parentKey);
    const id = named ?? object.id ?? (isGemini ? object.name : undefined);
    if (typeof id === "string") {
      const isTypedCall = typeof object.type === "string" && /(?:call|tool_use)$/.test(object.type);
      const isCall = CALL_MEMBERS.some(has) && !RESULT_MEMBERS.some(has);
      const calling = isTypedCall || isCall || /call$/i.test(parentKey);
      if (calling || named !== undefined || isGemini) {
        (calling ? calls : results).add(id);
        objects.add(object);
        if (has("function")) objects.add(object.function);
        return;
      }
    }
    if (Array.isArray(value)) for (const element of value) visit(element, "", depth + 1);
    else for (const [key, member] of Object.entries(object)) visit(member, key, depth + 1);
  };
  visit(parsed ?? JSON.parse(itemText), "", 0);
  if (calls.size + results.size === 0) return undefined;
  return { calls: [...calls], results: [...results].filter((id) => !calls.has(id)), objects };
}

/** Joins each result to the nearest earlier call with its id. Items come newest first. */
export class CallGroups<Item, Id> {
  private readonly groups = new Map<Item, Item[]>();
  private readonly waiting = new Map<Id, { results: Item[]; until: number }>();
  private seen = 0;

  add(item: Item, ids: CallIds<Id> | undefined): void {
    this.seen++;
    for (const [id, { until }] of this.waiting) {
      if (until >= this.seen) break;
      this.waiting.delete(id);
    }
    if (!ids) return;
    const results = ids.calls.flatMap((id) => this.waiting.get(id)?.results ?? []);
    const group = [...new Set([...new Set(results)].flatMap((result) => this.of(result))), item];
    if (group.length <= contextLimits.callDistance)
      for (const member of group) this.groups.set(member, group);
    for (const id of ids.calls) this.waiting.delete(id);
    for (const id of ids.results) {
      const waiting = this.waiting.get(id) ?? { results: [], until: this.seen + contextLimits.callDistance };
      waiting.results.push(item);
      this.waiting.set(id, waiting);
    }
  }

  /** Whether no older item could join a group. */
  get isSettled(): boolean {
    return this.waiting.size === 0;
  }

  of(item: Item): readonly Item[] {
    return this.groups.get(item) ?? [item];
  }
}

/** Items, newest first, with each tool call and its results in one group. */
export async function* withTheirCalls<Item extends { readonly value?: string | undefined }>(
  items: AsyncIterable<Item>,
): AsyncIterable<readonly Item[]> {
  let groups = new CallGroups<Item, string>();
  let held: Item[] = [];
  const heldGroups = () => new Set(held.map((item) => groups.of(item)));
  for await (const item of items) {
    groups.add(item, callsIn(item.value ?? ""));
    held.push(item);
    // Results with no calls at all would otherwise hold back a whole list.
    if (!groups.isSettled && held.length < 10 * contextLimits.callDistance) continue;
    yield* heldGroups();
    [groups, held] = [new CallGroups(), []];
  }
  yield* heldGroups();
}
