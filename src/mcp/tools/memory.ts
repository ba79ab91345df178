import { count, flag, text, texts } from "../arguments.js";
import { defineTool } from "../tool.js";

const SCOPES = '"project" (every agent), "agent:NAME" or "user:ID"';

export const memoryTools = [
  defineTool({
    name: "remember",
    description:
      "Keeps a lasting fact or lesson for later workflows. The state of the job in hand belongs in fields.",
    effect: "write",
    outsideWorkflows: true,
    input: {
      text: text("The fact, worded so that it makes sense alone."),
      scope: text(`Who can recall it: ${SCOPES}. Only you, by default.`).optional(),
      key: text("A name for it. The same key in the same scope replaces the earlier memory.").optional(),
      tags: texts("Words to file it under.").optional(),
      occurredAt: text("When it happened, as 2030-01-31.").optional(),
      episode: text("The conversation or run it is from.").optional(),
      supersedes: text("The id of a memory that it corrects.").optional(),
      dedupe: flag("Store nothing if the scope has it already."),
    },
    short: {
      description: "Keeps a lasting fact for later workflows.",
      input: { text: text(), scope: text('"project" to share it') },
    },
    async run({ scope, ...memory }, api) {
      scope ??= `agent:${api.connection.agent}`;
      const stored: object = await api.write("POST /v1/memories", { body: { scope, ...memory } });
      return { ...stored, scope };
    },
  }),
  defineTool({
    name: "recall",
    description: "Searches long-term memory, best match first.",
    effect: "read",
    outsideWorkflows: true,
    input: {
      query: text("A question, or a few words."),
      scope: text(`Where to look: ${SCOPES}. By default, the project's memories and your own.`).optional(),
      tags: texts("Only with all of these.").optional(),
      since: text("Only from this date on.").optional(),
      until: text("Only up to this date.").optional(),
      includeSuperseded: flag(),
      limit: count("How many to give."),
    },
    short: { description: "Searches long-term memory.", input: { query: text() } },
    run: (body, api) => api.send("POST /v1/memories/search", { body }),
  }),
  defineTool({
    name: "forget",
    description: "Deletes a memory that recall gave.",
    effect: "write",
    outsideWorkflows: true,
    input: { id: text() },
    run: ({ id }, api) => api.write("DELETE /v1/memories/{memoryId}", { params: { memoryId: id } }),
  }),
];
