import type { Schemas } from "../../client/index.js";
import { useGet, useLoad, usePages } from "../api/use-load.js";
import { selectLink } from "../app/route.js";
import { asOf, unlessAbsent, useRun } from "../run/run.js";
import { artifactLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { byteSize } from "../ui/format.js";
import { Graph, type GraphNode } from "../ui/graph.js";
import { Agent, Badge, Facts, Section, Seq, Status, Time } from "../ui/labels.js";
import { Await, Empty, Listing } from "../ui/states.js";
import { Download, Preview } from "./preview.js";

type Related = Schemas["LineageNode"];

type ArtifactStatusProps = { artifact: Pick<Related, "stale" | "validation"> };

export function ArtifactStatus({ artifact: { stale, validation } }: ArtifactStatusProps) {
  return (
    <>
      {validation && <Status of={validation.status} />} {stale && <Status of="stale" />}
    </>
  );
}

/** Without a `version`, the one that was current at the slider's commit. */
export function ArtifactDetails({ name, version }: { name: string; version: number | undefined }) {
  const { api, at, revision } = useRun();
  const artifact = useLoad(JSON.stringify([name, version, at]), revision, () =>
    unlessAbsent(api.call("GET W/artifacts/{name}", { params: { name }, query: { version, at } })),
  );
  const absent = `There is no ${version ? `version #${version} of ` : ""}${name}${asOf(at)}`;
  return (
    <div class="stack">
      <Await loaded={artifact}>
        {(artifact) => (artifact ? <Version artifact={artifact} /> : <Empty title={absent} />)}
      </Await>
    </div>
  );
}

function Version({ artifact }: { artifact: Schemas["Artifact"] }) {
  const { api, at, head } = useRun();
  const { name, version } = artifact;
  const lineage = useGet(api, "GET W/artifacts/{name}/lineage", { params: { name }, version }, head);
  const versions = usePages(api, "GET W/artifacts/{name}/versions", { params: { name } }, head);
  const hasNewer = versions.data?.some((other) => other.version > version);
  return (
    <>
      <div class="row">
        <strong>{name}</strong> <ArtifactStatus artifact={artifact} />
        {hasNewer && <Badge>an earlier version</Badge>}
        <span class="push" />
        <Download artifact={artifact} />
      </div>
      <Facts
        of={{
          Made: (
            <>
              <Seq of={version} /> by <Agent name={artifact.producer} /> <Time at={artifact.createdAt} />
            </>
          ),
          Task: artifact.task && <TaskLink id={artifact.task} />,
          Content: `${artifact.contentType}, ${byteSize(artifact.size)}`,
          "SHA-256": <code>{artifact.sha256}</code>,
          "Stale because": artifact.staleBecause.join(", "),
          Review: artifact.validation?.note,
          Versions: (
            <Listing paged={versions} empty={null}>
              {(items) =>
                items.map((item) => (
                  <a
                    class="button"
                    href={artifactLink(name, item.version)}
                    aria-current={item.version === version}
                  >
                    #{item.version}
                  </a>
                ))
              }
            </Listing>
          ),
        }}
      />
      <Preview artifact={artifact} />
      <Section title={at === undefined ? "Lineage" : "Lineage, as it is now"}>
        <Await loaded={lineage}>{(lineage) => <LineageGraph lineage={lineage} />}</Await>
      </Section>
    </>
  );
}

function LineageGraph({ lineage }: { lineage: Schemas["Lineage"] }) {
  const own = { ...lineage, ref: `artifact:${lineage.name}@${lineage.version}`, depth: 0 };
  const related: Related[] = [...lineage.upstream, own, ...lineage.downstream];
  if (related.length === 1) return <p class="muted">It cites no inputs, and nothing cites it.</p>;
  const edges = related.flatMap(({ ref, from = [] }) => from.map((input) => [input, ref] as const));
  return (
    <>
      <Graph label="Lineage graph" nodes={related.map(nodeOf)} edges={edges} selected={own.ref} />
      {lineage.truncated && <small>The lineage goes on beyond these.</small>}
    </>
  );
}

function nodeOf(node: Related): GraphNode {
  const { ref, name, path, version, producer, stale } = node;
  return {
    id: ref,
    href: name === undefined ? selectLink({ commit: version }) : artifactLink(name, version),
    tone: name === undefined ? "plain" : stale ? "warn" : "busy",
    content: (
      <>
        <strong class="clip">{name ?? path}</strong>
        <span class="row single muted">
          {name === undefined ? "field" : "artifact"} #{version} <ArtifactStatus artifact={node} />
        </span>
        <span class="row single muted">{producer && <Agent name={producer} />}</span>
      </>
    ),
  };
}
