import type { Schemas } from "../../client/index.js";
import { usePages } from "../api/use-load.js";
import { param } from "../app/route.js";
import { asOf, useRun } from "../run/run.js";
import { TaskLink } from "../tasks/task-line.js";
import { Choice } from "../ui/forms.js";
import { Agent, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { EffectLink, EffectStatus } from "./effect-line.js";

const STATUSES: Schemas["EffectStatus"][] = ["running", "succeeded", "failed", "unknown"];

export function EffectsTab() {
  const { api, at, revision } = useRun();
  const status = STATUSES.find((name) => name === param("status"));
  const effects = usePages(api, "GET W/effects", { at, status }, revision);
  const empty = (
    <Empty title={`No ${status ?? ""} effects${asOf(at)}`}>
      An agent records an effect before it charges a card, sends an e-mail or deploys.
    </Empty>
  );
  return (
    <>
      <div class="row">
        <span class="muted grow">What agents did outside, which cannot be rolled back.</span>
        <Choice name="status" label="Status" none="Any status" options={STATUSES} />
      </div>
      <Listing paged={effects} empty={empty}>
        {(items) => (
          <Table label="Effects" columns={["Effect", "Outcome", "By", "Task", "Attempt", "When"]}>
            {items.map((effect) => (
              <tr key={effect.id} aria-current={effect.id === param("effect")}>
                <td class="fill">
                  <EffectLink id={effect.id} />
                  <div class="clip muted">{effect.title}</div>
                </td>
                <td>
                  <div class="row single">
                    <EffectStatus effect={effect} />
                  </div>
                </td>
                <td>
                  <Agent name={effect.agent} />
                </td>
                <td>{effect.task && <TaskLink id={effect.task} />}</td>
                <td class="muted">{effect.attempt}</td>
                <td class="muted nowrap">
                  <Time at={effect.updatedAt} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Listing>
    </>
  );
}
