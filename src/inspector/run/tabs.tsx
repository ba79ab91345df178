import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Stateboard } from "../../client/index.js";
import { AccessTab } from "../agents/access-tab.js";
import { ContextTab } from "../agents/context-tab.js";
import { usePages } from "../api/use-load.js";
import { navigate, link, param } from "../app/route.js";
import { useShortcuts } from "../app/shortcuts.js";
import { ArtifactsTab } from "../artifacts/artifacts-tab.js";
import { AuditTab } from "../audit/audit-tab.js";
import { CostsTab } from "../costs/costs-tab.js";
import { EffectsTab } from "../effects/effects-tab.js";
import { ChangesTab } from "../history/changes-tab.js";
import { InboxTab } from "../inbox/inbox-tab.js";
import { limits } from "../limits.js";
import { LocksTab } from "../locks/locks-tab.js";
import { StateTab } from "../state/state-tab.js";
import { TasksTab } from "../tasks/tasks-tab.js";
import { ThreadTab, isThread } from "../thread/thread-tab.js";
import { Count } from "../ui/labels.js";
import { useRun } from "./run.js";

/** Filters belong to the tab that they were set in. */
const FILTERS = ["search", "status", "view", "agent", "kind", "item"];

const tabLink = (name: string): string =>
  link({ ...Object.fromEntries(FILTERS.map((filter) => [filter, undefined])), tab: name.toLowerCase() });

export function Tabs({ board }: { board: Stateboard }) {
  const { workflow, head } = useRun();
  const waiting = usePages(
    board,
    "GET /v1/attention",
    { workflow: workflow.id, limit: limits.inboxItems },
    head,
  );
  const content: Record<string, ComponentChildren> = {
    ...(isThread(workflow) && { Thread: <ThreadTab /> }),
    Tasks: <TasksTab />,
    State: <StateTab />,
    Inbox: <InboxTab board={board} />,
    Effects: <EffectsTab />,
    Locks: <LocksTab />,
    Costs: <CostsTab />,
    Artifacts: <ArtifactsTab />,
    Changes: <ChangesTab />,
    Context: <ContextTab />,
    Access: <AccessTab />,
    Audit: <AuditTab />,
  };
  const names = Object.keys(content);
  // Chosen once, so that the run's first task does not take the viewer away from what they read.
  const [first] = useState(isThread(workflow) ? "Thread" : workflow.progress.total > 0 ? "Tasks" : "State");
  const chosen = names.find((name) => name.toLowerCase() === param("tab")) ?? first;
  useShortcuts(Object.fromEntries(names.map((name, index) => [index + 1, () => navigate(tabLink(name))])));
  return (
    <>
      <nav class="tabs" aria-label="Views of the run">
        {names.map((name) => (
          <a href={tabLink(name)} aria-current={name === chosen ? "page" : undefined}>
            {name} {name === "Inbox" && <Count of={waiting} />}
          </a>
        ))}
      </nav>
      <section class="stack tab" aria-labelledby="tab-title">
        <h2 id="tab-title" class="unseen">
          {chosen}
        </h2>
        {content[chosen]}
      </section>
    </>
  );
}
