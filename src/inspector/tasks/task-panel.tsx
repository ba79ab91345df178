import { useLoad, usePages, useTick } from "../api/use-load.js";
import { selectLink } from "../app/route.js";
import { CommitTrail } from "../audit/commit-trail.js";
import { HandoffNote } from "../inbox/handoff-card.js";
import { asOf, unlessAbsent, useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { selectorWords, words } from "../ui/format.js";
import { Agent, Facts, Section, Seq, Time } from "../ui/labels.js";
import { Await, Empty, Listing } from "../ui/states.js";
import { Values } from "../ui/value.js";
import { CancelAction, ReopenAction, type TaskActionProps } from "./task-actions.js";
import { Holder, TaskLink, TaskStatus } from "./task-line.js";

export function TaskPanel({ id }: { id: string }) {
  const { api, at, revision } = useRun();
  const task = useLoad(String(at), `${revision} ${useTick()}`, () =>
    unlessAbsent(api.call("GET W/tasks/{task}", { params: { task: id }, query: { at } })),
  );
  const newestFirst = { task: id, order: "desc", before: at && at + 1, limit: 10 } as const;
  const commits = usePages(api, "GET W/audit", newestFirst, revision);
  return (
    <>
      <Await loaded={task}>
        {(found) =>
          found ? <Details task={found} reload={task.reload} /> : <Empty title={`No such task${asOf(at)}`} />
        }
      </Await>
      <Section title="Commits">
        <Listing paged={commits} empty={<p class="muted">None that you may read.</p>}>
          {(entries) => <CommitTrail commits={entries} />}
        </Listing>
      </Section>
    </>
  );
}

function Details({ task, reload }: TaskActionProps) {
  const { blockers, staleBecause, errors, handoff, holder, leaseExpiresAt, dependsOn, inputs } = task;
  return (
    <>
      {task.title && <p class="strong">{task.title}</p>}
      <div class="row">
        <TaskStatus task={task} />
        <span class="push" />
        <CancelAction task={task} reload={reload} />
        <ReopenAction task={task} reload={reload} />
      </div>
      {blockers.length > 0 && (
        <Section title="Blocked because">
          <ul>
            {blockers.map(({ detail, task, effect }) => (
              <li>
                {detail} {task && <a href={selectLink({ task })}>Open {task}</a>}
                {effect && <a href={selectLink({ effect })}>Open {effect}</a>}
              </li>
            ))}
          </ul>
        </Section>
      )}
      {staleBecause.map(({ path, task, seq }) => (
        <p class="notice warn">
          Stale:{" "}
          {path ? <PathLink path={path} /> : task ? <TaskLink id={task} /> : "something hidden from you"}{" "}
          changed{" "}
          {seq && (
            <>
              in <Seq of={seq} />
            </>
          )}
        </p>
      ))}
      <Facts
        of={{
          Holder: holder && <Holder name={holder} leaseExpiresAt={leaseExpiresAt} />,
          "Finished by": task.finishedBy && <Agent name={task.finishedBy} />,
          "Assigned to": selectorWords(task.assignee),
          Attempt: `${task.attempt} of ${task.maxAttempts}`,
          Deadline: task.deadline && <Time at={task.deadline} />,
          "Part of": task.parent && <TaskLink id={task.parent} />,
          "Depends on": dependsOn.length > 0 && dependsOn.map((id) => <TaskLink id={id} />),
          Locks: task.resources?.length && task.resources.map((resource) => <code>{resource}</code>),
          Inputs: inputs.length > 0 && inputs.map((path) => <PathLink path={path} />),
        }}
      />
      {handoff && (
        <Section title={`Handoff, ${handoff.status}`}>
          <HandoffNote handoff={handoff} />
        </Section>
      )}
      <Values of={{ Input: task.input, Result: task.result, Feedback: task.feedback }} />
      {errors.length > 0 && (
        <Section title="Errors">
          {errors.map(({ attempt, cause, message, seq }) => (
            <p class="notice bad">
              Attempt {attempt}, {words(cause)}: {message} <Seq of={seq} />
            </p>
          ))}
        </Section>
      )}
    </>
  );
}
