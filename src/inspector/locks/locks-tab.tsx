import { usePages } from "../api/use-load.js";
import { asOf, useRun } from "../run/run.js";
import { TaskLink } from "../tasks/task-line.js";
import { Agent } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";

export function LocksTab() {
  const { api, at, revision } = useRun();
  const locks = usePages(api, "GET W/locks", { at }, revision);
  const empty = (
    <Empty title={`Nothing is locked${asOf(at)}`}>
      A running task locks the files and other things that it works on, until its lease ends.
    </Empty>
  );
  return (
    <Listing paged={locks} empty={empty}>
      {(items) => (
        <Table label="Locks" columns={["Resource", "Task", "Held by"]}>
          {items.map(({ resource, task, holder }) => (
            <tr key={`${task} ${resource}`}>
              <td>
                <code>{resource}</code>
              </td>
              <td>
                <TaskLink id={task} />
              </td>
              <td>
                <Agent name={holder} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Listing>
  );
}
