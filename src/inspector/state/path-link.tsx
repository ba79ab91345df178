import { link, selectLink, seqParam } from "../app/route.js";

const ARTIFACT = "artifact:";

export function artifactLink(artifact: string, version?: number): string {
  // A version from after the slider's commit can be seen only in the present.
  const at = seqParam("at");
  return link({ tab: "artifacts", artifact, version, at: at && at >= (version ?? 0) ? at : undefined });
}

/** A link to a field or an `artifact:NAME` of the run on screen. An artifact opens at `version`. */
export function PathLink({ path, version }: { path: string; version?: number | undefined }) {
  const href = path.startsWith(ARTIFACT)
    ? artifactLink(path.slice(ARTIFACT.length), version)
    : selectLink({ field: path });
  return (
    <a class="path" href={href}>
      <bdi>{path}</bdi>
    </a>
  );
}
