import { z } from "zod";
import { feedLimits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import type { LongPoll } from "../services/caller.js";
import { isTopicEmpty } from "../store/feed/marks.js";
import { type Subject, subjectKey, topicSubject, workflowSubject } from "../store/feed/subject.js";
import { WaitQueue, type WaitQueueOptions } from "../store/feed/wait-queue.js";
import type { Call } from "./call.js";
import { queryNumber } from "./query.js";

const duration = z
  .number()
  .min(0)
  .overwrite((seconds) => Math.min(seconds, feedLimits.waitSeconds));
const meaning = `If there is nothing yet, how long to wait for something. At most ${feedLimits.waitSeconds} seconds are waited.`;

export const waitQuery = { waitSeconds: queryNumber(duration).optional().describe(meaning) };
export const waitBody = { waitSeconds: schemas.number(duration).optional().describe(meaning) };

/**
 * Repeats `attempt` after each change until it gives a result. Undefined if the time passes, the client leaves or
 * the server closes first. An error from `attempt` ends the wait, as does the end of the caller's token.
 */
export function longPoll<Result>(
  call: Call,
  poll: LongPoll,
  attempt: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const { waitSeconds, group, sharesQueries = false } = poll;
  if (!waitSeconds) return attempt();
  const { waiting } = call.request.server;
  const [subject, options] = queueFor(call, poll);
  const openQueue = () => {
    const queue = new WaitQueue(options);
    return { value: queue, dispose: call.store.feed.subscribe(subject, queue.wake) };
  };
  return waiting.admit(call, async (waiter) => {
    const timer = setTimeout(waiter.end, waitSeconds * 1000);
    const attemptWithToken = async (): Promise<Result | undefined> => {
      if (waiter.hasEnded() && waiter.signal.reason instanceof Refusal) throw waiter.signal.reason;
      return attempt();
    };
    try {
      const result = await waiting.queues.use(
        `${String(sharesQueries)}/${subjectKey(subject)}`,
        openQueue,
        (queue) => queue.wait(attemptWithToken, waiter.signal, group),
      );
      if (result === undefined && waiter.signal.reason instanceof Refusal) throw waiter.signal.reason;
      return result;
    } finally {
      clearTimeout(timer);
    }
  });
}

function queueFor(
  call: Call,
  { topic, orLosesEntry, workflow, sharesQueries }: LongPoll,
): [Subject, WaitQueueOptions] {
  const { project } = call.actor;
  if (topic !== undefined) {
    const isEmpty = async () => !orLosesEntry && isTopicEmpty(call.store.database, project, topic);
    return [topicSubject(project, topic), { firstBatchSize: 1, maxBatchSize: 32, isEmpty }];
  }
  const size = sharesQueries ? Infinity : 8;
  return [
    workflowSubject({ project, id: workflow ?? call.workflow }),
    { firstBatchSize: size, maxBatchSize: size },
  ];
}
