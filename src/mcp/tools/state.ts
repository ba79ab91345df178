import { type Schemas, isStateboardError } from "../../client/index.js";
import { stringifyJson } from "../../kernel/json/stringify.js";
import { mcpLimits } from "../../kernel/limits.js";
import type { Api } from "../api.js";
import {
  count,
  cursor,
  fieldWrite,
  shortFieldWrite,
  text,
  texts,
  wholeNumber,
  writeOperation,
} from "../arguments.js";
import * as argument from "../arguments.js";
import { commitUnderLease } from "../leases.js";
import { defineTool } from "../tool.js";

export type View = { text: string; seq: number; receipt: string; omitted: { items: object[] } };

/** Where the framework adapters save conversations and runs. These hold earlier views, and would soon fill a view. */
const SAVED_STATE = ["sessions", "runs", "contexts", "teams", "flows"].map((kind) => `agents/*/${kind}/**`);

/** `include` is taken at its word, so it can ask for saved state. */
export function viewRequest(request: { include?: string[] | undefined; [member: string]: unknown }): object {
  return { ...request, fit: "passages", exclude: request.include ? undefined : SAVED_STATE };
}

export const stateTools = [
  defineTool({
    name: "context",
    description:
      "Start here. Gives the workflow's goal, your task, open messages, decisions and the fields that you may read, " +
      "each with its version, within a token budget.",
    effect: "read",
    input: {
      task: text("Your task, to add its inputs, its dependencies' results and any handoff.").optional(),
      query: text("Words for what you need most. It also brings in matching memories.").optional(),
      include: texts('Only these paths or patterns, such as "shared/**".').optional(),
      since: wholeNumber("Only what changed after this `seq` of an earlier context.").optional(),
      maxTokens: count(`${mcpLimits.defaultContextTokens} by default.`),
    },
    short: {
      description: "Shows the goal, a task, messages and fields, those that match `query` first.",
      input: { task: text(), query: text(), maxTokens: count("0 for the default") },
    },
    async run({ maxTokens = mcpLimits.defaultContextTokens, ...rest }, api) {
      const view = await api.send<View>("POST W/context", { body: viewRequest({ maxTokens, ...rest }) });
      const { seq, receipt, omitted } = view;
      return `${view.text.trimEnd()}\n${stringifyJson({ seq, receipt, omitted: omitted.items.length > 0 ? omitted : undefined })}`;
    },
  }),
  defineTool({
    name: "read",
    description:
      "Reads one field with its version. A long list comes as `items`, oldest first: while there is a `next`, call " +
      "again with it as `cursor`. Without `path`, lists the paths and versions of the fields that you may read.",
    effect: "read",
    input: {
      path: fieldWrite.path.optional(),
      prefix: text('For a listing: leading segments, such as "shared".').optional(),
      at: wholeNumber("Read the state as it was at this `seq`.").optional(),
      cursor,
    },
    short: {
      description: "Reads a field and its version. With no `path`, lists fields. Pass `next` as `cursor`.",
      input: { path: text(), cursor: text() },
    },
    run: ({ path, prefix, at, cursor }, api) =>
      path === undefined
        ? api.send("GET W/fields", {
            query: { prefix, at, cursor, values: false, limit: mcpLimits.pageItems },
          })
        : readField(api, path, at, cursor),
  }),
  defineTool({
    name: "write",
    description:
      "Writes a field. Most fields are replaced: read first and pass `ifVersion`, so that no other agent's work is " +
      "lost. A list or counter field adds your value to what is there, so send only what is new. You can usually " +
      'write under "agents/YOUR_NAME/"; for a field that you may not write, use propose.',
    effect: "write",
    input: { ...fieldWrite, ...argument.commitArguments, ...argument.taskChoice },
    short: {
      description:
        'Writes a field, such as "agents/YOUR_NAME/notes". A list or counter adds the value. To replace ' +
        "a value, read it first.",
      input: { ...shortFieldWrite, task: argument.ownTask.task, idempotencyKey: argument.shortKey },
    },
    async run({ reason, reads, receipt, task, lease, ...write }, api) {
      const body = { ops: [writeOperation(write)], reason, reads, receipt };
      const { seq, results } = await commitUnderLease(api, { task, lease }, body);
      return { ...results[0], seq };
    },
  }),
  defineTool({
    name: "propose",
    description:
      "Suggests a value for a field that another agent owns. Nothing changes until the owner accepts it.",
    effect: "write",
    input: { ...fieldWrite, ...argument.commitArguments, reason: argument.reason },
    short: {
      description: "Suggests a value for another agent's field.",
      input: { ...shortFieldWrite, reason: text() },
    },
    run: ({ reason, reads, receipt, ...write }, api) =>
      api.write("POST W/proposals", { body: { ops: [writeOperation(write)], reason, reads, receipt } }),
  }),
];

async function readField(api: Api, path: string, at?: number, cursor?: string): Promise<object> {
  const params = { path };
  if (!cursor) {
    try {
      const field = await api.send<Schemas["Field"]>("GET W/fields/{path}", { params, query: { at } });
      if ((field.itemCount ?? 0) <= mcpLimits.pageItems) return field;
    } catch (error) {
      if (!isStateboardError(error, "too_large")) throw error;
    }
  }
  // Only a listing describes a field without its value. The items are then read as of that version.
  const listing = await api.send<Schemas["FieldPage"]>("GET W/fields", {
    query: { prefix: path, at, values: false, limit: 1 },
  });
  const field = listing.items.find((listed) => listed.path === path);
  const page = await api.send("GET W/items/{path}", {
    params,
    query: { at: field?.version ?? at, cursor, limit: mcpLimits.pageItems },
  });
  return { ...field, ...page };
}
