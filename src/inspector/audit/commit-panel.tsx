import type { Schemas } from "../../client/index.js";
import { useGet } from "../api/use-load.js";
import { link } from "../app/route.js";
import { useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { counted, exactTime } from "../ui/format.js";
import { Actor, Agent, Badge, Facts, Quote, Section, Seq } from "../ui/labels.js";
import { Await, Empty } from "../ui/states.js";
import { Value, whyNoValue } from "../ui/value.js";
import { CommitChanges } from "./commit-changes.js";
import { CommitTrail } from "./commit-trail.js";

const OPEN_AT_FIRST = 3;

export function CommitPanel({ seq }: { seq: number }) {
  const { api, epoch, head } = useRun();
  // Asking to explain a hidden commit could be refused, and a refusal goes on the run's record.
  const listed = useGet(api, "GET W/audit", { after: seq - 1, limit: 1 }, `${epoch} ${Math.min(seq, head)}`);
  return (
    <Await loaded={listed}>
      {({ items: [commit] }) => {
        if (!commit) return <Empty title="There is no such commit yet" />;
        if (!commit.ops)
          return <Empty title="Hidden from you">This commit touched only what you may not read.</Empty>;
        return <Commit key={seq} commit={commit} />;
      }}
    </Await>
  );
}

function Commit({ commit }: { commit: Schemas["AuditEntry"] }) {
  const { seq, agent = "", actedBy, at, reason, task, correlationId, ops = [] } = commit;
  const { api, epoch, head } = useRun();
  const explanation = useGet(api, "GET W/explain/{seq}", { params: { seq } }, `${epoch} ${head}`);
  return (
    <>
      <Facts
        of={{
          By: <Actor agent={agent} actedBy={actedBy} />,
          When: at && exactTime(at),
          Task: task && <TaskLink id={task} />,
          Correlation: correlationId,
        }}
      />
      <Section title="Why">
        {reason ? <Quote text={reason} /> : <p class="muted">No reason was given.</p>}
      </Section>
      <div class="row">
        <a class="button" href={link({ at: seq < head ? seq : undefined })}>
          Move the slider here
        </a>
        {seq > 1 && (
          <a class="button" href={link({ tab: "changes", from: seq - 1, at: seq })}>
            Show as a diff
          </a>
        )}
      </div>
      <CommitChanges seq={seq} ops={ops} />
      <Await loaded={explanation}>{(why) => <CommitExplanation agent={agent} explanation={why} />}</Await>
    </>
  );
}

type CommitExplanationProps = { agent: string; explanation: Schemas["Explanation"] };

function CommitExplanation({
  agent,
  explanation: { saw, causes, moreCauses, receipt },
}: CommitExplanationProps) {
  return (
    <>
      <Section title={`What ${agent} saw`}>
        {receipt?.tokens !== undefined && (
          <p class="muted">From a context view of {counted(receipt.tokens, "token")}.</p>
        )}
        {saw.length === 0 && (
          <p class="muted">The commit cites no reads, context view or task inputs that you may read.</p>
        )}
        {saw.map((seen, index) => (
          <div class="stack tight">
            <div class="row">
              <PathLink path={seen.path} version={seen.version || undefined} />
              {seen.updatedBy !== null && (
                <>
                  <Seq of={seen.version} /> by <Agent name={seen.updatedBy} />
                </>
              )}
              {seen.changedSince && <Badge tone="warn">changed since</Badge>}
            </div>
            {seen.passages?.map(({ item, value }) => (
              <details open>
                <summary>Passages shown{item !== undefined && ` of item ${item}`}</summary>
                <Value of={value} />
              </details>
            ))}
            <details open={index < OPEN_AT_FIRST && !seen.passages}>
              <summary>Value then</summary>
              <Value of={seen.value} absent={whyNoValue(seen, "Did not exist")} />
            </details>
          </div>
        ))}
      </Section>
      {causes.length > 0 && (
        <Section title="What led to it">
          <CommitTrail commits={causes} />
          {moreCauses && <p class="muted">The chain goes further back: open the last commit to follow it.</p>}
        </Section>
      )}
    </>
  );
}
