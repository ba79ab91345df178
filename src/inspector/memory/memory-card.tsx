import { useState } from "preact/hooks";
import { type Schemas, isStateboardError } from "../../client/index.js";
import { useLoad } from "../api/use-load.js";
import { runLink } from "../app/route.js";
import { useSession } from "../app/session.js";
import { unlessAbsent } from "../run/run.js";
import { Action } from "../ui/dialog.js";
import { Folded } from "../ui/folded.js";
import { type FormValues, TextField } from "../ui/forms.js";
import { Agent, Badge, Facts, Quote, Time } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Value } from "../ui/value.js";

export function MemoryCard({
  memory: listed,
  onChange,
}: {
  memory: Schemas["Memory"];
  onChange: () => void;
}) {
  const { api } = useSession();
  const [reread, setReread] = useState(listed);
  const memory = reread.version > listed.version ? reread : listed;
  const { id, key, text, data, tags, version: ifVersion, source, updatedBy, updatedAt, expiresAt } = memory;
  const params = { memoryId: id };
  const correct = ({ text = "" }: FormValues) =>
    api.call("PUT /v1/memories/{memoryId}", { params, body: { text, ifVersion } });
  const forget = () => api.call("DELETE /v1/memories/{memoryId}", { params, query: { ifVersion } });
  // After a refusal the list is not read again, since the dialog would vanish with a card that left it.
  async function done(request: Promise<unknown>, message: string): Promise<string> {
    await request.catch(async (error: unknown) => {
      if (isStateboardError(error, "version_conflict"))
        setReread(await api.call("GET /v1/memories/{memoryId}", { params }));
      if (!isStateboardError(error, "not_found")) throw error;
      throw new Error("This memory is already gone, or no longer yours to change.");
    });
    onChange();
    return message;
  }
  return (
    <article class="card padded stack tight">
      <div class="row">
        <p class="prose grow">{text}</p>
        {memory.supersededBy && <Badge tone="warn">superseded</Badge>}
      </div>
      {data !== undefined && <Value of={data} />}
      <Background memory={memory} />
      <div class="row muted">
        {key && <code>{key}</code>}{" "}
        {tags.map((tag) => (
          <Badge>{tag}</Badge>
        ))}
        <span>
          stored by <Agent name={updatedBy} /> <Time at={updatedAt} />
        </span>
        {expiresAt && (
          <span>
            expires <Time at={expiresAt} />
          </span>
        )}
        {source && (
          <a href={runLink(source.workflow, { commit: source.version })}>
            from {source.workflow}: {source.path}
          </a>
        )}
        <div class="row push">
          <Action
            label="Correct"
            title="Correct this memory"
            version={ifVersion}
            perform={(values) => done(correct(values), "Corrected.")}
          >
            {memory !== listed && <Quote text={text} />}
            <TextField
              label="Text"
              name="text"
              rows={6}
              defaultValue={text}
              required
              hint="The earlier text is not kept, and an embedding is dropped."
            />
          </Action>
          <Action
            label="Forget"
            title="Forget this memory for good"
            danger
            version={ifVersion}
            perform={() => done(forget(), "Forgotten.")}
          >
            <Quote text={text} />
          </Action>
        </div>
      </div>
    </article>
  );
}

function Background({
  memory: { occurredAt, episode, supersedes, supersededBy },
}: {
  memory: Schemas["Memory"];
}) {
  return (
    <>
      {(occurredAt ?? episode) && (
        <Facts
          of={{
            Happened: occurredAt && <time dateTime={occurredAt}>{dateOf(occurredAt)}</time>,
            Episode: episode,
          }}
        />
      )}
      {supersedes && <Folded summary="What it corrects">{() => <Related id={supersedes} />}</Folded>}
      {supersededBy && <Folded summary="What corrects it">{() => <Related id={supersededBy} />}</Folded>}
    </>
  );
}

/** A date alone is stored as its start in UTC, which further west would read as the day before. */
function dateOf(time: string): string {
  const isDate = time.endsWith("T00:00:00.000Z");
  const style = isDate ? { timeZone: "UTC" } : ({ timeStyle: "short" } as const);
  return new Date(time).toLocaleString("en", { dateStyle: "long", ...style });
}

function Related({ id }: { id: string }) {
  const { api } = useSession();
  const related = useLoad(id, 0, () =>
    unlessAbsent(api.call("GET /v1/memories/{memoryId}", { params: { memoryId: id } })),
  );
  return (
    <Await loaded={related}>
      {(memory) => (memory ? <Quote text={memory.text} /> : <p class="muted">It has been forgotten.</p>)}
    </Await>
  );
}
