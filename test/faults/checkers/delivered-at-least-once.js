/** Each task that the log shows becoming ready was accepted by the receiver, with a signature that verified. */
export function* deliveredAtLeastOnce({ webhook, events }) {
  const accepted = new Set(
    webhook.received
      .filter(({ isAccepted, isVerified }) => isAccepted && isVerified)
      .map(({ event }) => keyOf(event)),
  );
  for (const event of events) if (!accepted.has(keyOf(event))) yield `${keyOf(event)} never arrived`;
}

export const keyOf = ({ type, timestamp, data }) =>
  `${type} for ${data.id} in ${data.workflow} at ${data.seq}, ${timestamp}`;
