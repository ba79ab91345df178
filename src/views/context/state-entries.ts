import { ArtifactVersion, versionKey } from "../../kernel/artifacts/records.js";
import { visibleValue } from "../../kernel/fields/reading.js";
import { Field, type FieldMeta } from "../../kernel/fields/records.js";
import { wasErased } from "../../kernel/history/erase.js";
import { Artifact, artifactReference } from "../../kernel/references/artifact.js";
import { type StateRecord, joinKey } from "../../kernel/state/records.js";
import { Task } from "../../kernel/tasks/records.js";
import { auditEntries } from "../../store/audit/entries.js";
import { tasksOfCommits } from "../../store/reading/recent.js";
import { candidates, selectionsOf } from "./candidates.js";
import { withoutRawOutput } from "./conventions.js";
import { type Entry, type Section, word } from "./entry.js";
import type { Layout } from "./layout.js";
import { LIST_SHARE, ListInView, newsSince } from "./lists.js";
import type { Subject } from "./request.js";

type Marks = Pick<Entry, "stale" | "note">;

/** Places fields and artifacts, each version once, whichever section asks for it first. */
export class StatePlacer {
  readonly lists: ListInView[] = [];
  private readonly offered = new Set<string>();

  constructor(
    private readonly subject: Subject,
    private readonly layout: Layout,
  ) {}

  /** `field` may be a past version. False if it did not fit. */
  async offerField(section: Section, field: StateRecord<FieldMeta>, marks: Marks = {}): Promise<boolean> {
    const { state, access, request } = this.subject;
    const { key: name, version, agent: updatedBy, meta } = field;
    if (!this.isFirstOffer(name, version)) return true;
    const order = [version, this.offered.size];
    const masks = await access.redactions(name);
    const entry: Entry = { section, kind: "field", name, version, updatedBy, order, masks, ...marks };
    const erased = marks.stale === true && (await wasErased(state, name, version));
    if (!meta.list || erased) {
      const value = erased ? undefined : (await visibleValue(state, access, field))?.text;
      return this.layout.offer(
        withoutRawOutput({ ...entry, value, ...(value === undefined && { note: "erased" }) }),
      );
    }
    const heading = { ...entry, note: [marks.note ?? [], `list of ${meta.list.count}`].flat().join("; ") };
    const fits = await this.layout.offer(heading);
    const source = { heading, list: meta.list, since: newsSince(meta.list, request.since ?? 0) };
    const list = new ListInView(state, source, Math.floor(this.layout.remaining * LIST_SHARE));
    this.lists.push(list);
    if (fits) await list.fill(this.layout);
    return fits;
  }

  /** An artifact comes as a reference, never as its bytes. */
  async offerArtifact(section: Section, name: string, version: number, marks: Marks = {}): Promise<boolean> {
    const stored = await this.subject.state.get(ArtifactVersion, versionKey(name, version));
    const reference = artifactReference(name);
    if (!stored || !this.isFirstOffer(reference, version)) return true;
    const { contentType, size, producer: updatedBy, validation, staleBecause } = stored.meta;
    const value = JSON.stringify({ contentType, size, validation: validation?.status });
    const stale = marks.stale === true || staleBecause !== undefined;
    const entry: Entry = { section, kind: "artifact", name: reference, version, updatedBy, value };
    return this.layout.offer({ ...entry, ...marks, stale });
  }

  async offerOtherFields(): Promise<void> {
    await this.layout.offerEach(this.markedFields(), ({ field, marks }) =>
      this.offerField("state", field, marks),
    );
    await this.layout.offerAll(this.removedFields());
  }

  async offerOtherArtifacts(): Promise<void> {
    async function* artifacts(subject: Subject): AsyncIterable<StateRecord> {
      for await (const group of candidates(subject, Artifact)) {
        await Promise.all(
          group.map(({ key, version }) => subject.state.get(ArtifactVersion, versionKey(key, version))),
        );
        yield* group;
      }
    }
    await this.layout.offerEach(artifacts(this.subject), ({ key, version }) =>
      this.offerArtifact("artifacts", key, version),
    );
  }

  async finishLists(): Promise<void> {
    for (const list of this.lists) await list.finish(this.layout, this.subject.request.fit);
  }

  private isFirstOffer(name: string, version: number): boolean {
    const id = joinKey(name, String(version));
    return !this.offered.has(id) && Boolean(this.offered.add(id));
  }

  /** A field is stale if the task that wrote it is. */
  private async *markedFields(): AsyncIterable<{ field: StateRecord<FieldMeta>; marks: Marks }> {
    const { session, head, state } = this.subject;
    for await (const group of candidates(this.subject, Field)) {
      const versions = group.map(({ version }) => version);
      const writers = await tasksOfCommits(session, head.pk, versions);
      yield* await Promise.all(
        group.map(async (field) => {
          const task = writers.get(field.version);
          const stale = task !== undefined && (await state.get(Task, task))?.meta.stale;
          if (!stale) return { field, marks: {} };
          return { field, marks: { stale, note: `the inputs of task ${word(task)} have changed` } };
        }),
      );
    }
  }

  private async *removedFields(): AsyncIterable<Entry> {
    const { session, head, state, access, request } = this.subject;
    if (request.since === undefined) return;
    const selections = selectionsOf(Field, request);
    const seen = new Set<string>();
    const commits = auditEntries(session, head.pk, { after: request.since, descending: true });
    for await (const { revisions } of commits) {
      for (const revision of revisions) {
        if (revision?.kind !== Field.name || revision.meta !== null || seen.has(revision.key)) continue;
        const { key: name, seq: version, agent: updatedBy } = revision;
        seen.add(name);
        const shown = selections.some((selection) => selection.matches(name)) && (await access.canRead(name));
        if (shown && !(await state.get(Field, name)))
          yield { section: "state", kind: "field", name, version, updatedBy, note: "removed" };
      }
    }
  }
}
