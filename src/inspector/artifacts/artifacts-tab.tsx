import { usePages } from "../api/use-load.js";
import { param, seqParam } from "../app/route.js";
import { asOf, useRun } from "../run/run.js";
import { artifactLink } from "../state/path-link.js";
import { byteSize } from "../ui/format.js";
import { Agent } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { ArtifactDetails, ArtifactStatus } from "./artifact-details.js";

export function ArtifactsTab() {
  const { api, at, revision } = useRun();
  const artifacts = usePages(api, "GET W/artifacts", { at }, revision);
  return (
    <Listing
      paged={artifacts}
      empty={
        <Empty title={`No artifacts to show${asOf(at)}`}>
          Files that agents store appear here, with what each was made from.
        </Empty>
      }
    >
      {(items) => {
        const name = param("artifact") ?? items[0]?.name ?? "";
        return (
          <div class="split">
            <nav class="card choices" aria-label="Artifacts">
              {items.map((artifact) => (
                <a
                  key={artifact.name}
                  href={artifactLink(artifact.name)}
                  aria-current={artifact.name === name}
                >
                  <strong>{artifact.name}</strong>
                  <span class="row muted">
                    <Agent name={artifact.producer} /> {byteSize(artifact.size)}{" "}
                    <ArtifactStatus artifact={artifact} />
                  </span>
                </a>
              ))}
            </nav>
            <ArtifactDetails name={name} version={seqParam("version")} />
          </div>
        );
      }}
    </Listing>
  );
}
