import { isJsonObject } from "../../kernel/json/value.js";
import { usePages } from "../api/use-load.js";
import { asOf, useRun } from "../run/run.js";
import { byteSize } from "../ui/format.js";
import { Badge, Seq, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Code, Value, whyNoValue } from "../ui/value.js";
import { Messages, messagesIn } from "./messages.js";
import { stepsOf } from "./steps.js";

/** Each run of a node with what it wrote, newest first. */
export function Nodes() {
  const { api, at, revision } = useRun();
  const commits = usePages(api, "GET W/audit", { order: "desc", before: at && at + 1 }, revision);
  return (
    <Listing
      paged={{ ...commits, data: commits.data && stepsOf(commits.data) }}
      empty={<Empty title={`No node's run is on record${asOf(at)}`} />}
    >
      {(steps) => (
        <ol class="trail" aria-label="Runs of nodes, newest first">
          {steps.map(({ seq, at, node, updates, asks }) => (
            <li key={seq}>
              <div class="row">
                <strong>{node}</strong> {asks && <Badge tone="warn">interrupted</Badge>}
                <span class="row muted push">
                  <Seq of={seq} /> {at && <Time at={at} />}
                </span>
              </div>
              {updates.map((update) => (
                <>
                  <small>
                    {update.channel === "__error__" ? (
                      "failed with"
                    ) : (
                      <>
                        wrote <code>{update.channel}</code>
                      </>
                    )}
                  </small>
                  <Update value={update.value} absent={whyNoValue(update)} />
                </>
              ))}
            </li>
          ))}
        </ol>
      )}
    </Listing>
  );
}

interface ShortForm {
  readonly $writes?: unknown[];
  readonly $edit?: { text?: string };
  readonly $cut?: string;
  readonly $opaque?: string;
  readonly bytes?: number;
}

function Update({ value, absent }: { value: unknown; absent?: string }) {
  const { $writes, $edit, $cut, $opaque, bytes = 0 } = (isJsonObject(value) ? value : {}) as ShortForm;
  if (Array.isArray($writes)) return $writes.map((write) => <Update value={write} />);
  if ($opaque) return <p class="absent">{byteSize(bytes)} of binary or encrypted data</p>;
  const piece = $cut ?? $edit?.text;
  if (typeof piece === "string") {
    return (
      <>
        <Code text={piece} />
        <small>{$cut ? `Only the start of ${byteSize(bytes)}.` : "Only the part that changed."}</small>
      </>
    );
  }
  const messages = messagesIn(value);
  return messages ? <Messages of={messages} /> : <Value of={value} absent={absent} />;
}
