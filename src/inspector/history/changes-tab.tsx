import { useMemo } from "preact/hooks";
import { usePages } from "../api/use-load.js";
import { setParams, link, seqParam } from "../app/route.js";
import { isOpen, useRun } from "../run/run.js";
import { Agent, Section, Seq, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Change } from "./change.js";

const COMMITS_BACK = 10;

export function ChangesTab() {
  const { api, head, at, revision } = useRun();
  const to = at ?? head;
  // It stays as a live run goes on, so that what the viewer reads does not slide away.
  const recent = useMemo(() => Math.max(1, to - COMMITS_BACK), [at]);
  const from = Math.min(seqParam("from") ?? recent, head);
  const differences = usePages(api, "GET W/diff", { from: String(from), to: at?.toString() }, revision);
  return (
    <>
      <div class="row">
        <CommitInput label="From commit" name="from" seq={from} />
        <CommitInput label="to commit" name="at" seq={to} />
        <span class="muted">The time slider moves the second one.</span>
      </div>
      <Listing
        paged={differences}
        empty={
          <Empty title="No field differs">
            Every field that you may read is the same at #{from} and #{to}.
          </Empty>
        }
      >
        {(items) =>
          items.map((difference) => (
            <article key={difference.path} class="card padded">
              <Change difference={difference} />
            </article>
          ))
        }
      </Listing>
      <Checkpoints />
    </>
  );
}

function CommitInput({ label, name, seq }: { label: string; name: string; seq: number }) {
  const { head } = useRun();
  return (
    <label class="row">
      {label}
      <input
        type="number"
        min={1}
        max={head}
        // Uncontrolled between changes of `seq`, so that a redraw does not undo typing.
        ref={(input) => {
          if (input && input !== document.activeElement) input.valueAsNumber = seq;
        }}
        onChange={({ currentTarget }) => {
          if (currentTarget.reportValidity()) setParams({ [name]: currentTarget.valueAsNumber || undefined });
        }}
      />
    </label>
  );
}

function Checkpoints() {
  const { api, head, workflow } = useRun();
  const checkpoints = usePages(api, "GET W/checkpoints", {}, head);
  return (
    <Section title="Checkpoints">
      <Listing
        paged={checkpoints}
        empty={
          <p class="muted">
            {isOpen(workflow)
              ? "None yet. “Checkpoint”, beside the time slider, names the present state."
              : "None were made."}
          </p>
        }
      >
        {(items) => (
          <Table label="Checkpoints" columns={["Name", "Commit", "By", "When", "Go"]}>
            {items.map(({ name, seq, agent, at }) => (
              <tr key={name}>
                <td class="strong">{name}</td>
                <td>
                  <Seq of={seq} />
                </td>
                <td>
                  <Agent name={agent} />
                </td>
                <td>
                  <Time at={at} />
                </td>
                <td>
                  <div class="row">
                    <a class="button" href={link({ from: seq })}>
                      Compare from here
                    </a>
                    <a class="button" href={link({ at: seq })}>
                      Move the slider here
                    </a>
                  </div>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Listing>
    </Section>
  );
}
