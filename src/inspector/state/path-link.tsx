import { link, selectLink } from "../app/route.js";

const ARTIFACT = "artifact:";

export function artifactLink(artifact: string, version?: number): string {
  return link({ tab: "artifacts", artifact, version });
}

/** A link to a field or an `artifact:NAME` of the run on screen. */
export function PathLink({ path }: { path: string }) {
  const href = path.startsWith(ARTIFACT)
    ? artifactLink(path.slice(ARTIFACT.length))
    : selectLink({ field: path });
  return (
    <a class="path" href={href}>
      <bdi>{path}</bdi>
    </a>
  );
}
