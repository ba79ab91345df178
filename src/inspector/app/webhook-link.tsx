import { useLayoutEffect } from "preact/hooks";
import { isKind } from "../inbox/item.js";
import { pageLink, param, runLink } from "./route.js";

/** `#/open` takes a webhook's `type` and the members of its `data`, and leads to what the event is about. */
export function WebhookLink() {
  const [subject] = (param("type") ?? "").split(".");
  const [workflow, id] = [param("workflow"), param("id")];
  const target = !workflow
    ? pageLink("inbox")
    : isKind(subject)
      ? pageLink("inbox", { workflow, kind: subject, item: id })
      : runLink(workflow, subject === "task" ? { tab: "tasks", task: id } : {});
  useLayoutEffect(() => location.replace(target), [target]);
  return null;
}
