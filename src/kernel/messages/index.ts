import { type Feature, presenter } from "../commit/feature.js";
import { splitKey } from "../state/records.js";
import { rawValue } from "../values.js";
import { acknowledgeMessage, sendMessage } from "./operations.js";
import { Acknowledgement, Address, Message, UnreadRun, canSeeMessage } from "./records.js";

export const messagesFeature: Feature = {
  kinds: [Message, Address, Acknowledgement, UnreadRun],
  operations: [sendMessage, acknowledgeMessage],
  presenters: [
    presenter(Message, ({ key, meta, value }, { access }) => {
      if (!meta || !canSeeMessage(access, meta)) return undefined;
      const { to, type, task, correlationId } = meta;
      return { message: key, to, type, body: rawValue(value), task, correlationId };
    }),
    presenter(Acknowledgement, ({ key, meta }, { access }) => {
      const [message, recipient] = splitKey(key);
      return access.isCoordinator || [recipient, meta?.sender].includes(access.agent)
        ? { message }
        : undefined;
    }),
  ],
};
