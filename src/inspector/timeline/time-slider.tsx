import { setParams } from "../app/route.js";
import { useShortcuts } from "../app/shortcuts.js";
import { CheckpointAction, ForkAction, RestoreAction } from "../history/actions.js";
import { useRun } from "../run/run.js";

export function TimeSlider() {
  const { head, at } = useRun();
  const seq = at ?? head;
  const moveTo = (wanted: number): void =>
    setParams({ at: wanted >= head ? undefined : Math.max(1, wanted) });
  const goLive = (): void => moveTo(head);
  useShortcuts({ "[": () => moveTo(seq - 1), "]": () => moveTo(seq + 1), l: goLive, L: goLive });
  return (
    <div class={at === undefined ? "row slider" : "row slider past"}>
      <strong class="nowrap">{at === undefined ? `Live at #${head}` : `As of #${at} of ${head}`}</strong>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={at === undefined ? "live" : `commit ${at} of ${head}`}
        min={1}
        max={head}
        value={seq}
        onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber)}
      />
      <div class="row slider-actions">
        {at !== undefined && (
          <button class="primary" onClick={goLive}>
            Back to live
          </button>
        )}
        <CheckpointAction />
        <RestoreAction />
        <ForkAction />
      </div>
    </div>
  );
}
