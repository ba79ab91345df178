import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { limits } from "../limits.js";
import { counted, indentedJson, shortened } from "./format.js";
import { Section } from "./labels.js";
import { diffRows, foldedRows } from "./line-diff.js";

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;

function coloured(json: string): ComponentChildren {
  if (json.length > limits.shownCharacters + 1) return json;
  return json.split(TOKEN).map((part, index) => {
    if (index % 2 === 0) return part;
    return (
      <span class={part.endsWith(":") ? "key" : part.startsWith('"') ? "string" : "literal"}>{part}</span>
    );
  });
}

/** Text in a box, cut short until the viewer asks for all of it. */
export function Code({ text, draw }: { text: string; draw?: (shown: string) => ComponentChildren }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : shortened(text, limits.shownCharacters);
  return (
    <div class="code">
      <pre tabIndex={0}>{draw ? draw(shown) : shown}</pre>
      {shown !== text && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show all {counted(text.length, "character")}
        </button>
      )}
    </div>
  );
}

export interface Withheld {
  readonly erased?: boolean | undefined;
  readonly tooLarge?: boolean | undefined;
}

/** Why a reply holds no value. */
export function whyNoValue({ erased, tooLarge }: Withheld, otherwise = "No value"): string {
  return erased ? "Erased" : tooLarge ? "Too large to show here" : otherwise;
}

export function Value({ of, absent = "No value" }: { of: unknown; absent?: string }) {
  const text = useMemo(() => (of === undefined ? undefined : indentedJson(of)), [of]);
  return text === undefined ? <p class="absent">{absent}</p> : <Code text={text} draw={coloured} />;
}

/** A section for each value that is there. */
export function Values({ of }: { of: Readonly<Record<string, unknown>> }) {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([title, value]) => (
    <Section key={title} title={title}>
      <Value of={value} />
    </Section>
  ));
}

interface Side {
  readonly title: ComponentChildren;
  readonly value: unknown;
  readonly absent?: string;
}

/** Two values side by side, with the lines that differ marked. What they share is folded, if it is much. */
export function Comparison({ before, after, unmarked }: { before: Side; after: Side; unmarked?: boolean }) {
  const [whole, setWhole] = useState(false);
  const { all, folded } = useMemo(() => {
    const all = diffRows(before.value, after.value);
    return { all, folded: unmarked ? undefined : foldedRows(all) };
  }, [before.value, after.value, unmarked]);
  const side = (name: "before" | "after", { title, value, absent }: Side) => {
    const rows = (whole ? all : (folded ?? all)).filter((row) => row[name] !== undefined);
    const Changed = name === "before" ? "del" : "ins";
    const drawLine = (line: string, index: number) => {
      const kind = rows[index]?.kind;
      if (kind === "folded") return <div class="folded">{line}</div>;
      return kind === "changed" ? <Changed>{coloured(line)}</Changed> : <div>{coloured(line)}</div>;
    };
    return (
      <div class="stack tight">
        <div class="row muted">{title}</div>
        {value === undefined ? (
          <Value of={value} absent={absent} />
        ) : (
          <Code
            text={rows.map((row) => row[name]).join("\n")}
            draw={unmarked ? coloured : (shown) => shown.split("\n").map(drawLine)}
          />
        )}
      </div>
    );
  };
  return (
    <div class="stack tight">
      <div class="comparison">
        {side("before", before)}
        {side("after", after)}
      </div>
      {folded && (
        <button type="button" class="more quiet" onClick={() => setWhole(!whole)}>
          {whole ? "Show only what differs" : "Show the whole values"}
        </button>
      )}
    </div>
  );
}
