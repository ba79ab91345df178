import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { navigate, param, selectLink, seqParam } from "../app/route.js";
import { useShortcuts } from "../app/shortcuts.js";
import { CommitPanel } from "../audit/commit-panel.js";
import { Refusals } from "../audit/refusals.js";
import { EffectPanel } from "../effects/effect-panel.js";
import { FieldPanel } from "../state/field-panel.js";
import { TaskPanel } from "../tasks/task-panel.js";

function selection(): [title: string, content: ComponentChildren] | undefined {
  const [commit, refusal] = [seqParam("commit"), seqParam("refusal")];
  const [task, field, effect] = [param("task"), param("field"), param("effect")];
  if (commit) return [`Commit #${commit}`, <CommitPanel seq={commit} />];
  if (refusal) return [`Refused after #${refusal}`, <Refusals only={({ seq }) => seq === refusal} />];
  if (task) return [`Task ${task}`, <TaskPanel key={task} id={task} />];
  if (effect) return [`Effect ${effect}`, <EffectPanel id={effect} />];
  return field ? [field, <FieldPanel path={field} />] : undefined;
}

export function SidePanel() {
  const [title, content] = selection() ?? [];
  return title === undefined ? null : <Panel title={title}>{content}</Panel>;
}

function Panel({ title, children }: { title: string; children: ComponentChildren }) {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && !panel.current?.contains(focused)) opener.current = focused;
    // The timeline keeps the focus, so that arrow keys and Enter go on from commit to commit.
    if (!focused?.closest(".timeline")) panel.current?.focus({ preventScroll: true });
    panel.current?.scrollTo(0, 0);
  }, [title]);
  const close = (): void => {
    navigate(selectLink({}));
    opener.current?.focus();
  };
  useShortcuts({ Escape: close });
  return (
    <aside class="side-panel stack" ref={panel} tabIndex={-1} aria-label="Details">
      <div class="row">
        <h2 class="grow">{title}</h2>
        <button class="quiet" onClick={close}>
          Close
        </button>
      </div>
      {children}
    </aside>
  );
}
