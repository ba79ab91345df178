import { useState } from "preact/hooks";
import type { Schemas } from "../../client/index.js";
import { withoutAdviceForPrograms } from "../api/explain.js";
import { limits } from "../limits.js";
import { useRun } from "../run/run.js";
import { words } from "../ui/format.js";
import { Actor, Badge, Seq, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";

export function Refusals({ only }: { only: (refusal: Schemas["Refusal"]) => boolean }) {
  const { rights, refusals } = useRun();
  const [count, setCount] = useState<number>(limits.pageItems);
  if (!rights.coordinator) return <Empty title="Only coordinators may read refusals" />;
  const matching = refusals.data?.filter(only).reverse();
  const more = matching && matching.length > count ? () => setCount(count + limits.pageItems) : undefined;
  return (
    <Listing
      paged={{ ...refusals, data: matching?.slice(0, count), more }}
      empty={!refusals.error && <Empty title="No refusals on record" />}
    >
      {(items) =>
        items.map(({ agent, actedBy, code, detail, seq, at, requestId }) => (
          <article class="card padded stack tight">
            <div class="row">
              <Actor agent={agent} actedBy={actedBy} /> <Badge tone="bad">{words(code)}</Badge>
              <span class="muted push">
                after <Seq of={seq} />, <Time at={at} />
              </span>
            </div>
            <p>{withoutAdviceForPrograms(detail)}</p>
            <small>
              Request <code>{requestId}</code>
            </small>
          </article>
        ))
      }
    </Listing>
  );
}
