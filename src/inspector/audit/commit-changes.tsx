import type { Schemas } from "../../client/index.js";
import { usePages } from "../api/use-load.js";
import { EffectLink } from "../effects/effect-line.js";
import { Change } from "../history/change.js";
import { useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { Folded } from "../ui/folded.js";
import { counted } from "../ui/format.js";
import { Badge, Section } from "../ui/labels.js";
import { Listing } from "../ui/states.js";
import { Value } from "../ui/value.js";
import { subjectOf } from "./summary.js";

const SHOWN_AT_FIRST = 5;

type AuditOperation = Schemas["AuditOperation"];

/** The values that differ come first, since a commit may write many and change one. */
export function CommitChanges({ seq, ops }: { seq: number; ops: readonly AuditOperation[] }) {
  const { api, epoch } = useRun();
  const request = { from: String(seq - 1), to: String(seq), limit: SHOWN_AT_FIRST };
  const differences = usePages(api, "GET W/diff", request, epoch);
  const rank = ({ lost, automatic, path }: AuditOperation): number =>
    lost ? 0 : automatic ? 3 : path ? 2 : 1;
  const ranked = ops.toSorted((a, b) => rank(a) - rank(b));
  const draw = (some: readonly AuditOperation[]) =>
    some.map((operation) => <Operation seq={seq} operation={operation} />);
  return (
    <>
      <Listing paged={differences} empty={null}>
        {(items) => (
          <Section title="What it changed">
            {items.map((difference) => (
              <Change key={difference.path} difference={difference} />
            ))}
          </Section>
        )}
      </Listing>
      <Section title="What it did">
        {draw(ranked.slice(0, SHOWN_AT_FIRST))}
        {ranked.length > SHOWN_AT_FIRST && (
          <Folded summary={counted(ranked.length - SHOWN_AT_FIRST, "more operation")}>
            {() => draw(ranked.slice(SHOWN_AT_FIRST))}
          </Folded>
        )}
      </Section>
    </>
  );
}

function Subject({ seq, operation }: { seq: number; operation: AuditOperation }) {
  const { op, path, version } = operation;
  const subject = subjectOf(operation);
  if (op.startsWith("artifact.") || path?.startsWith("artifact:")) {
    const stored = typeof version === "number" ? version : op === "artifact.put" ? seq : undefined;
    return <PathLink path={path ?? `artifact:${subject}`} version={stored} />;
  }
  if (path) return <PathLink path={path} />;
  if (op.startsWith("task.")) return <TaskLink id={String(operation.task)} />;
  return op.startsWith("effect.") ? <EffectLink id={String(operation.effect)} /> : <code>{subject}</code>;
}

function Operation({ seq, operation }: { seq: number; operation: AuditOperation }) {
  const { op, path, task, value, erased, automatic, ...rest } = operation;
  const shown = value === undefined && Object.keys(rest).length > 0 ? rest : value;
  return (
    <div class="stack tight">
      <div class="row">
        <Badge>{op}</Badge> <Subject seq={seq} operation={operation} />{" "}
        {erased && <Badge tone="bad">erased</Badge>}{" "}
        {rest.lost !== undefined && <Badge tone="warn">conflict</Badge>}
      </div>
      {shown !== undefined && !automatic && (
        <Folded summary={value === undefined ? "Details" : "Value"}>{() => <Value of={shown} />}</Folded>
      )}
    </div>
  );
}
