import type { Schemas } from "../../client/index.js";
import { useGet, usePages } from "../api/use-load.js";
import { useRun } from "../run/run.js";
import { indentedJson, selectorWords } from "../ui/format.js";
import { Agent, Badge, Facts, Quote, Section, Seq, Time } from "../ui/labels.js";
import { Await, Failure, Listing } from "../ui/states.js";
import { Comparison, Value, whyNoValue } from "../ui/value.js";

const HISTORY_PAGE = 10;
const LARGE_CHARACTERS = 400;

export function FieldPanel({ path }: { path: string }) {
  const { api, at, revision, epoch } = useRun();
  // A listing, unlike a read, does not fail on a field that did not exist yet.
  const listed = useGet(api, "GET W/fields", { prefix: path, at, limit: 1 }, revision);
  const { data: rule, error } = useGet(api, "GET W/rules/{path}", { params: { path } }, epoch);
  const field = listed.data?.items.find((item) => item.path === path);
  const newestFirst = { params: { path }, at, order: "desc", limit: HISTORY_PAGE } as const;
  const history = usePages(api, "GET W/history/{path}", newestFirst, revision);
  return (
    <>
      {error && <Failure error={error} />}
      {rule?.description && <p>{rule.description}</p>}
      <Facts
        of={{
          Owner: rule && selectorWords(rule.write),
          Readers: rule && selectorWords(rule.read),
          Rule: rule && <code>{rule.pattern}</code>,
          Reducer: rule?.reducer,
          "On conflict": rule?.onConflict,
          Version: field && (
            <>
              <Seq of={field.version} /> by <Agent name={field.updatedBy} />
            </>
          ),
          Expires: field?.expiresAt && <Time at={field.expiresAt} />,
        }}
      />
      <Section title={at === undefined ? "Value" : `Value at #${at}`}>
        <Await loaded={listed}>{() => <Value of={field?.value} absent={whyNoValue(field ?? {})} />}</Await>
      </Section>
      <Section
        title={field?.itemCount === undefined ? "History" : "History: the items that each commit added"}
      >
        <Listing paged={history} empty={<p class="muted">Not written yet.</p>}>
          {(entries) => (
            <ol class="trail">
              {entries.map((entry, index) => (
                <li key={entry.version}>
                  <div class="row">
                    <Seq of={entry.version} /> <Agent name={entry.agent} /> <Badge>{entry.op}</Badge>
                    <span class="muted push">
                      <Time at={entry.at} />
                    </span>
                  </div>
                  <Quote text={entry.reason} />
                  <Written
                    entry={entry}
                    previous={field?.itemCount === undefined ? entries[index + 1] : undefined}
                  />
                </li>
              ))}
            </ol>
          )}
        </Listing>
      </Section>
    </>
  );
}

type Entry = Schemas["HistoryEntry"];

/** A large value is shown as what changed in it. */
function Written({ entry, previous }: { entry: Entry; previous: Entry | undefined }) {
  const { value } = entry;
  if (value === undefined || previous?.value === undefined || indentedJson(value).length < LARGE_CHARACTERS)
    return <Value of={value} absent={whyNoValue(entry)} />;
  return <Comparison before={{ title: "Before", value: previous.value }} after={{ title: "After", value }} />;
}
