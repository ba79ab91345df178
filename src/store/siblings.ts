/** A question has a `topic`, and its answer has none. */
export interface SiblingMessage {
  readonly from: number;
  readonly to: number;
  readonly id: number;
  readonly topic?: string;
  readonly text: string;
  readonly failed?: boolean;
}

type Answerer = (text: string) => Promise<string>;

/** The worker processes of one server, as one of them sees them. If one dies, all stop, so every question is answered. */
export class Siblings {
  private readonly asked = new Map<number, (answer: SiblingMessage) => void>();
  private readonly answerers = new Map<
    string,
    { ready: Promise<Answerer>; give(answerer: Answerer): void }
  >();
  private readonly outbox: SiblingMessage[] = [];
  private lastId = 0;

  constructor(
    readonly own: number,
    readonly count: number,
    private readonly send: (messages: SiblingMessage[]) => void,
  ) {}

  ask(to: number, topic: string, text = ""): Promise<string> {
    return new Promise((resolve, reject) => {
      this.asked.set(++this.lastId, (answer) => {
        if (answer.failed) reject(new Error(answer.text));
        else resolve(answer.text);
      });
      this.post({ from: this.own, to, id: this.lastId, topic, text });
    });
  }

  /** This worker too. */
  askAll(topic: string): Promise<string[]> {
    return Promise.all(Array.from({ length: this.count }, (_, worker) => this.ask(worker, topic)));
  }

  /** Questions that came before this call have waited for it. */
  answer(topic: string, answerer: Answerer): void {
    this.answererOf(topic).give(answerer);
  }

  receive(messages: readonly SiblingMessage[]): void {
    for (const message of messages) {
      if (message.topic !== undefined) void this.reply(message, message.topic);
      else {
        this.asked.get(message.id)?.(message);
        this.asked.delete(message.id);
      }
    }
  }

  private async reply({ from: to, id, text }: SiblingMessage, topic: string): Promise<void> {
    const address = { from: this.own, to, id };
    try {
      this.post({ ...address, text: await (await this.answererOf(topic).ready)(text) });
    } catch (error) {
      this.post({ ...address, text: String((error as Error).stack), failed: true });
    }
  }

  private answererOf(topic: string): { ready: Promise<Answerer>; give(answerer: Answerer): void } {
    let slot = this.answerers.get(topic);
    if (!slot) {
      let give: (answerer: Answerer) => void = () => undefined;
      slot = { ready: new Promise((resolve) => (give = resolve)), give };
      this.answerers.set(topic, slot);
    }
    return slot;
  }

  private post(message: SiblingMessage): void {
    if (this.outbox.push(message) > 1) return;
    setImmediate(() => {
      this.send(this.outbox.splice(0));
    });
  }
}
