import { useState } from "preact/hooks";
import { isJsonObject } from "../../kernel/json/value.js";
import { limits } from "../limits.js";
import { counted, shortened } from "../ui/format.js";
import { Badge, type Tone } from "../ui/labels.js";
import { Value } from "../ui/value.js";

export interface Message {
  readonly speaker: string;
  readonly tone: Tone;
  readonly name: unknown;
  /** Texts, and blocks such as images. */
  readonly parts: readonly unknown[];
  readonly calls: readonly unknown[];
}

/** By `role`, Python's `type`, or JavaScript's class. */
const SPEAKERS: readonly (readonly [RegExp, string, Tone])[] = [
  [/^(human|user)(message(chunk)?)?$/i, "User", "busy"],
  [/^(ai|assistant)(message(chunk)?)?$/i, "Assistant", "open"],
  [/^(tool|function)(message(chunk)?)?$/i, "Tool", "good"],
  [/^(system|developer)(message(chunk)?)?$/i, "System", "plain"],
  [/^remove(message)?$/i, "Removes a message", "bad"],
];

const membersOf = (value: unknown): Record<string, unknown> => (isJsonObject(value) ? value : {});

function messageOf(value: unknown): Message | undefined {
  const { role, type, id, name, content, tool_calls: calls } = membersOf(value);
  const said = role ?? type;
  const [, speaker, tone] =
    SPEAKERS.find(([pattern]) => typeof said === "string" && pattern.test(said)) ?? [];
  if (!speaker || !tone || content === undefined) return undefined;
  const parts = [content].flat().map((part) => membersOf(part).text ?? part);
  return {
    speaker,
    tone,
    name: tone === "bad" ? id : name,
    parts: parts.filter(Boolean),
    calls: Array.isArray(calls) ? calls : [],
  };
}

/** Undefined unless the value is a message, or a list of nothing else. */
export function messagesIn(value: unknown): Message[] | undefined {
  const messages = [value].flat().map(messageOf);
  return messages.length > 0 && messages.every((message) => message !== undefined) ? messages : undefined;
}

export function Messages({ of: messages }: { of: readonly Message[] }) {
  const [first, setFirst] = useState<number>();
  const start = Math.min(first ?? Infinity, Math.max(0, messages.length - limits.pageItems));
  return (
    <>
      {start > 0 && (
        <button class="more" onClick={() => setFirst(Math.max(0, start - limits.pageItems))}>
          Show earlier ({counted(start, "message")})
        </button>
      )}
      <ol class="messages">
        {messages.slice(start).map(({ speaker, tone, name, parts, calls }, index) => (
          <li key={start + index} class={`card stack tight ${tone}`}>
            <div class="row">
              <Badge tone={tone}>{speaker}</Badge> {typeof name === "string" && <code>{name}</code>}
            </div>
            {parts.map((part) => (typeof part === "string" ? <Text text={part} /> : <Value of={part} />))}
            {calls.map((call) => (
              <ToolCall call={call} />
            ))}
          </li>
        ))}
      </ol>
    </>
  );
}

function Text({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : shortened(text, limits.shownCharacters);
  return (
    <>
      <p class="prose">{shown}</p>
      {shown !== text && (
        <button class="more" onClick={() => setWhole(true)}>
          Show all {counted(text.length, "character")}
        </button>
      )}
    </>
  );
}

function ToolCall({ call }: { call: unknown }) {
  const { name, args } = membersOf(call);
  return (
    <>
      <p class="muted">Calls {typeof name === "string" ? <code>{name}</code> : "a tool"}</p>
      <Value of={args ?? call} />
    </>
  );
}
