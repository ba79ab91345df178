import type { Logger } from "pino";
import { Approval } from "../../kernel/approvals/records.js";
import { ATTENTION_TOPIC } from "../../kernel/state/attention.js";
import type { Overlay } from "../../kernel/state/overlay.js";
import type { Database } from "../database/index.js";
import type { Head } from "../reading/head.js";
import { readMarks } from "./marks.js";
import { Relay } from "./relay.js";
import { type News, type Subject, headMark, subjectKey, topicSubject, workflowSubject } from "./subject.js";

const POLLS_PER_TOPIC_RECHECK = 5;

interface Watched {
  readonly subject: Subject;
  readonly listeners: Set<() => void>;
  mark?: string | undefined;
}

/**
 * Says when to look again, and never what changed: the tables are the truth. This server's commits are reported at
 * once and other servers' by notification; one poll of everything watched finds whatever those missed.
 */
export class Feed {
  private readonly watched = new Map<string, Watched>();
  private readonly relay: Relay;
  private polls = 0;

  constructor(
    private readonly database: Database,
    log: Logger,
  ) {
    // If this poll fails, the next regular one serves as well.
    const catchUp = (): void => void this.poll().catch(() => undefined);
    this.relay = new Relay(database, log, this.deliver, catchUp);
  }

  get isWatched(): boolean {
    return this.watched.size > 0;
  }

  /** Subscribe first and look afterwards, and no change is missed. `listener` must not throw. */
  subscribe(subject: Subject, listener: () => void): () => void {
    const key = subjectKey(subject);
    const watched = this.watched.get(key) ?? { subject, listeners: new Set() };
    this.watched.set(key, watched);
    watched.listeners.add(listener);
    this.relay.announce();
    return () => {
      if (watched.listeners.delete(listener) && watched.listeners.size === 0) this.watched.delete(key);
    };
  }

  /** Call it once the change is durable. */
  publish(subject: Subject, mark?: string): void {
    const news: News = mark === undefined ? [subjectKey(subject)] : [subjectKey(subject), mark];
    this.deliver(news);
    this.relay.publish(news);
  }

  readonly observe = (head: Head, written: Overlay): void => {
    // A heartbeat takes no `seq`, and wakes nobody.
    if (written.revisionsOf(head.seq).length > 0) this.publish(workflowSubject(head), headMark(head));
    for (const [topic, links] of written.pendingLinks) {
      if (topic === ATTENTION_TOPIC || [...links.values()].some((link) => link?.projectWide))
        this.publish(topicSubject(head.project, topic));
    }
    // A vote short of the quorum moves no link, but the approval no longer waits for the voter.
    if (written.pendingRecords.has(Approval.name)) this.publish(topicSubject(head.project, ATTENTION_TOPIC));
  };

  async poll(): Promise<void> {
    this.relay.tick();
    if (this.watched.size === 0) return;
    this.relay.announce();
    const subjects = [...this.watched.values()].map(({ subject }) => subject);
    const marks = await readMarks(this.database, subjects);
    // An entry can become usable, or leave and come back, without moving its topic's mark.
    const recheck = ++this.polls % POLLS_PER_TOPIC_RECHECK === 0;
    for (const [index, subject] of subjects.entries()) {
      const [key, mark] = [subjectKey(subject), marks[index]];
      if (mark !== undefined) this.deliver(recheck && subject[0] === "topic" ? [key] : [key, mark]);
    }
  }

  private readonly deliver = ([key, mark]: News): void => {
    const watched = this.watched.get(key);
    if (!watched || (mark !== undefined && mark === watched.mark)) return;
    watched.mark = mark;
    for (const listener of watched.listeners) listener();
  };
}
