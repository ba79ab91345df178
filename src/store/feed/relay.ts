import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { z } from "zod";
import type { Database } from "../database/index.js";
import { randomText } from "../random.js";
import type { News } from "./subject.js";

const CHANNEL = "stateboard_feed";
const PAYLOAD_BYTES = 7000;
const GAP_MS = 5;
const AUDIENCE_TICKS = 10;
const MOST_UNSENT = 10_000;

const messageSchema = z.object({
  from: z.string(),
  listening: z.boolean().optional(),
  news: z.array(z.tuple([z.string(), z.string().optional()])).optional(),
});

/**
 * Carries news between servers by NOTIFY, after the commit and coalesced. A server that has listeners says so once a
 * tick, and news is sent only while another has said so: a lone server, or a fleet that nobody watches, sends nothing.
 */
export class Relay {
  private readonly self = randomText(9);
  private readonly unsent = new Map<string, News>();
  private audienceTicks = 0;
  private announced = false;
  private sending = false;

  constructor(
    private readonly database: Database,
    private readonly log: Logger,
    onNews: (news: News) => void,
    onReconnect: () => void,
  ) {
    const receive = (payload: string): void => {
      const { from, listening, news = [] } = messageSchema.parse(JSON.parse(payload));
      if (from === this.self) return;
      for (const each of news) onNews(each);
      if (!listening) return;
      this.audienceTicks = AUDIENCE_TICKS;
      void this.flush();
    };
    database.listen(CHANNEL, receive, onReconnect);
  }

  /** With no audience, news is kept until the next tick, for a server whose announcement is on its way. */
  publish(news: News): void {
    if (this.unsent.size < MOST_UNSENT) this.unsent.set(news[0], news);
    if (this.audienceTicks > 0) void this.flush();
  }

  announce(): void {
    if (this.announced) return;
    this.announced = true;
    void this.send({ listening: true });
  }

  tick(): void {
    this.announced = false;
    if (this.audienceTicks > 0) this.audienceTicks--;
    else this.unsent.clear();
  }

  private async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    while (this.unsent.size > 0) {
      await this.send({ news: this.takePayload() });
      await sleep(GAP_MS, undefined, { ref: false });
    }
    this.sending = false;
  }

  private takePayload(): News[] {
    const taken: News[] = [];
    let bytes = 0;
    for (const [key, news] of this.unsent) {
      bytes += Buffer.byteLength(JSON.stringify(news)) + 1;
      if (bytes > PAYLOAD_BYTES && taken.length > 0) break;
      taken.push(news);
      this.unsent.delete(key);
    }
    return taken;
  }

  private async send(message: { listening: true } | { news: News[] }): Promise<void> {
    try {
      await this.database.notify(CHANNEL, JSON.stringify({ from: this.self, ...message }));
    } catch (err) {
      this.log.debug({ err }, "a notification was not sent; other servers will find the change by polling");
    }
  }
}
