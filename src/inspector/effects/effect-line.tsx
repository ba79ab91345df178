import type { Schemas } from "../../client/index.js";
import { selectLink } from "../app/route.js";
import { Badge, Status } from "../ui/labels.js";

export function EffectLink({ id }: { id: string }) {
  return (
    <a class="path" href={selectLink({ effect: id })}>
      {id}
    </a>
  );
}

export function EffectStatus({ effect: { status, contested } }: { effect: Schemas["Effect"] }) {
  return (
    <>
      <Status of={status} /> {contested && <Badge tone="bad">contested</Badge>}
    </>
  );
}
