import type { Schemas } from "../../client/index.js";
import { useGet, useLoad, usePages } from "../api/use-load.js";
import { link, param, selectLink } from "../app/route.js";
import { asOf, useRun } from "../run/run.js";
import { counted } from "../ui/format.js";
import { Switch } from "../ui/forms.js";
import { Section, Status } from "../ui/labels.js";
import { Await, Empty } from "../ui/states.js";
import { Value } from "../ui/value.js";
import { channelValues } from "./checkpoint.js";
import { Messages, messagesIn } from "./messages.js";
import { Nodes } from "./nodes.js";
import { updateAt } from "./steps.js";

const VIEWS = ["Nodes", "Channels", "Messages"];

export function isThread({ labels = [] }: Schemas["Workflow"]): boolean {
  const names = Array.isArray(labels) ? labels : Object.keys(labels);
  return names.some((label) => /^langgraph-thread(=|$)/.test(label));
}

export function ThreadTab() {
  const view = VIEWS.find((name) => name === param("view")) ?? "Nodes";
  return (
    <>
      <div class="row">
        <ThreadStatus />
        <span class="push" />
        <Switch name="view" chosen={view} options={VIEWS} />
      </div>
      {view === "Nodes" ? <Nodes /> : <State asMessages={view === "Messages"} />}
    </>
  );
}

function ThreadStatus() {
  const { api, at, revision } = useRun();
  const listed = useGet(api, "GET W/fields", { prefix: "thread", at, limit: 1 }, revision);
  const thread = listed.data?.items[0]?.value as
    { status?: string; step?: number; next?: string[] } | undefined;
  if (typeof thread?.status !== "string")
    return listed.error ? <Await loaded={listed}>{() => null}</Await> : null;
  const { status, step = -1, next = [] } = thread;
  return (
    <>
      <Status of={status} />
      {step >= 0 && <span class="muted">after step {step}</span>}
      {next.length > 0 && (
        <span>
          Next: <strong>{next.join(", ")}</strong>
        </span>
      )}
      {status === "waiting" && at === undefined && (
        <a href={link({ tab: "inbox", view: undefined })}>Answer it</a>
      )}
    </>
  );
}

/** From the checkpoint, since only that holds what a channel's reducer made of the nodes' updates. */
function State({ asMessages }: { asMessages: boolean }) {
  const { api, at, revision } = useRun();
  const channels = useLoad(String(at), revision, () => channelValues(api, at));
  return (
    <Await loaded={channels}>
      {(values) => (asMessages ? <Conversations values={values} /> : <Channels values={values} />)}
    </Await>
  );
}

type ValuesProps = { values: ReadonlyMap<string, unknown> };

function Conversations({ values }: ValuesProps) {
  const { at } = useRun();
  const sections = [...values].flatMap(([channel, value]) => {
    const messages = messagesIn(value);
    if (!messages) return [];
    return (
      <Section key={channel} title={`${counted(messages.length, "message")} in “${channel}”`}>
        <Messages of={messages} />
      </Section>
    );
  });
  if (sections.length > 0) return sections;
  return (
    <Empty title={`The checkpoint holds no messages${asOf(at)}`}>Nodes shows what each node wrote.</Empty>
  );
}

function Channels({ values }: ValuesProps) {
  const { api, at, revision } = useRun();
  const written = usePages(
    api,
    "GET W/fields",
    { prefix: "channels", values: false, at },
    revision,
    Infinity,
  );
  return (
    <Await loaded={written}>
      {(fields) => {
        const updates = fields
          .toSorted((a, b) => b.version - a.version)
          .flatMap(({ path }) => [updateAt(path) ?? []].flat().map((update) => ({ ...update, path })));
        const names = [...new Set([...values.keys(), ...updates.map(({ channel }) => channel)])];
        if (names.length === 0) return <Empty title={`No channel has a value${asOf(at)}`} />;
        return names.sort().map((name) => {
          const writers = updates.filter(({ channel }) => channel === name);
          return (
            <article key={name} class="card padded stack tight" aria-label={name}>
              <div class="row">
                <strong>{name}</strong> <span class="push" />
                {writers.length > 0 && <span class="muted">written by</span>}
                {writers.map(({ node, path }) => (
                  <a href={selectLink({ field: path })}>{node}</a>
                ))}
              </div>
              <ChannelValue value={values.get(name)} isStored={values.has(name)} />
            </article>
          );
        });
      }}
    </Await>
  );
}

function ChannelValue({ value, isStored }: { value: unknown; isStored: boolean }) {
  const messages = messagesIn(value);
  if (messages) return <a href={link({ view: "Messages" })}>{counted(messages.length, "message")}</a>;
  return (
    <Value of={value} absent={isStored ? "Binary, encrypted or erased" : "Not in the latest checkpoint"} />
  );
}
