import type { ComponentChildren } from "preact";
import type { Schemas } from "../../client/index.js";
import { applyMergePatch } from "../../kernel/json/merge-patch.js";
import { applyJsonPatch } from "../../kernel/json/patch.js";
import { stringifyJson } from "../../kernel/json/stringify.js";
import type { Json } from "../../kernel/json/value.js";
import { useLoad } from "../api/use-load.js";
import { limits } from "../limits.js";
import { duration } from "../ui/format.js";
import { Agent } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Comparison, Value } from "../ui/value.js";
import { type Item, comparedFields } from "./item.js";

export type Operation = Schemas["Proposal"]["ops"][number];
type Fields = Schemas["Proposal"]["current"];
type Field = Fields[string];

const REDUCER_VERBS: Partial<Record<string, string>> = {
  append: "Adds to the list",
  union: "Adds to the list",
  sum: "Adds to the total",
  merge: "Merges into",
};

export function fieldAt(fields: Fields | undefined, path = ""): Field | undefined {
  return fields && Object.hasOwn(fields, path) ? fields[path] : undefined;
}

export function sideOf(title: string, field: Field | undefined) {
  return {
    title: field?.updatedBy ? (
      <span>
        {title}, written by <Agent name={field.updatedBy} />
      </span>
    ) : (
      title
    ),
    value: field?.value,
    absent: field?.version === 0 ? "Does not exist" : "Hidden from you, or too large to show",
  };
}

/** What the operations do. With `current`, each is drawn against its field's present value. */
export function FieldChanges({ ops, current }: { ops: readonly Operation[]; current: Fields | undefined }) {
  return (
    <>
      {ops.map((operation, index) => {
        // An earlier operation on the same field leaves another value than the present one.
        const isFirst = ops.findIndex(({ path }) => path === operation.path) === index;
        return (
          <FieldChange operation={operation} field={isFirst ? fieldAt(current, operation.path) : undefined} />
        );
      })}
    </>
  );
}

function FieldChange({ operation, field }: { operation: Operation; field: Field | undefined }) {
  const { op, path, value, patch, hidden, erased, ttlSeconds } = operation;
  if (op === "grant") return <Grant {...(operation as unknown as GrantProps)} />;
  const reducer = op === "write" ? field?.reducer : undefined;
  const verb = reducer
    ? (REDUCER_VERBS[reducer] ?? `Keeps the ${reducer} of this and`)
    : ({ delete: "Deletes", patch: "Changes" }[op] ?? "Writes");
  const absent = erased ? "Erased" : hidden && op !== "delete" ? "Hidden from you" : "Deleted";
  const given = <Value of={op === "patch" ? patch : value} absent={absent} />;
  return (
    <div class="stack tight">
      <p>
        {verb} <code class="strong">{path}</code>
        {typeof ttlSeconds === "number" && `, to expire after ${duration(ttlSeconds)}`}
      </p>
      {!field || reducer ? (
        given
      ) : op === "patch" ? (
        <Patched field={field} operation={operation} otherwise={given} />
      ) : (
        <Comparison before={sideOf("Now", field)} after={{ title: "Proposed", value, absent }} />
      )}
    </div>
  );
}

function Patched({
  field,
  operation,
  otherwise,
}: {
  field: Field;
  operation: Operation;
  otherwise: ComponentChildren;
}) {
  const loaded = useLoad(stringifyJson([field, operation]), 0, async () => ({
    value: await patched(field, operation),
  }));
  return (
    <Await loaded={loaded}>
      {({ value }) =>
        value === undefined ? (
          otherwise
        ) : (
          <Comparison before={sideOf("Now", field)} after={{ title: "Proposed", value }} />
        )
      }
    </Await>
  );
}

/** The server's own patching. Undefined if the patch does not apply, or either side is kept from the viewer. */
async function patched({ value }: Field, { patch, format }: Operation): Promise<Json | undefined> {
  // A masked patch comes as a string.
  if (value === undefined || typeof patch !== "object") return undefined;
  const text = stringifyJson(value);
  if (format === "merge-patch" || !Array.isArray(patch)) return applyMergePatch(text, patch as Json);
  let copiedBytes = 0;
  const context = {
    maxBytes: limits.patchPreviewBytes,
    maxDepth: Infinity,
    yieldIfBusy: () => undefined,
    // A short patch that copies again and again would fill the tab's memory.
    spend(kind: string, amount: number): void {
      if (kind === "copiedBytes" && (copiedBytes += amount) > limits.patchPreviewBytes)
        throw new RangeError("Too large to preview");
    },
  };
  return applyJsonPatch(text, patch as Json, context).catch(() => undefined);
}

type GrantProps = { agent: string; access: string; pattern: string; ttlSeconds: number };

function Grant({ agent, access, pattern, ttlSeconds }: GrantProps) {
  return (
    <p>
      Lets <Agent name={agent} /> {access} <code class="strong">{pattern}</code> for {duration(ttlSeconds)}
    </p>
  );
}

/** How the item's fields have moved since the viewer read it. */
export function ChangesSince({ read, latest }: { read: Item; latest: Item }) {
  const before = comparedFields(read);
  const fields = comparedFields(latest);
  const moved = Object.entries(fields).filter(
    ([path, { version }]) => version !== fieldAt(before, path)?.version,
  );
  return (
    <>
      {moved.map(([path, field]) => (
        <div class="stack tight">
          <code class="strong">{path}</code>
          <Comparison before={sideOf("As you read it", fieldAt(before, path))} after={sideOf("Now", field)} />
        </div>
      ))}
    </>
  );
}
