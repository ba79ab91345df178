import type { Schemas } from "../../client/index.js";
import { PathLink } from "../state/path-link.js";
import { Seq, Status } from "../ui/labels.js";
import { Comparison, Value, whyNoValue } from "../ui/value.js";

export function Change({ difference }: { difference: Schemas["Difference"] }) {
  const { path, change, before, after, beforeVersion, afterVersion } = difference;
  const side = (title: string, value: unknown, version: number) => ({
    title: (
      <>
        {title} {version > 0 && <Seq of={version} />}
      </>
    ),
    value,
    absent: version > 0 ? whyNoValue(difference) : "Did not exist",
  });
  return (
    <div class="stack tight">
      <div class="row">
        <PathLink path={path} /> <Status of={change} /> {change === "added" && <Seq of={afterVersion} />}
      </div>
      {change === "added" ? (
        <Value of={after} absent={whyNoValue(difference)} />
      ) : (
        <Comparison
          before={side("Before", before, beforeVersion)}
          after={side("After", after, afterVersion)}
        />
      )}
    </div>
  );
}
