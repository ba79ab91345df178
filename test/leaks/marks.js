import { READERS, markOf } from "./world.js";

/** The places whose marks a reply shows. Cursors and exports would hold them in base64. */
export function marksIn({ text, headers }) {
  const decoded = (text.match(/[\w+/-]{16,}/g) ?? []).map((word) => Buffer.from(word, "base64").toString());
  const shown = [text, headers, ...decoded].join("\n");
  return Object.keys(READERS).filter((place) => shown.includes(markOf(place)));
}

/** A line for each mark in a reply that its caller may not see. */
export function leaksIn(name, reply) {
  return marksIn(reply)
    .filter((place) => name !== "root" && !READERS[place].includes(name))
    .map((place) => {
      const at = reply.text.indexOf(markOf(place));
      return `${name} saw ${place}: ${reply.label} => ${reply.text.slice(Math.max(at - 200, 0), at + 40)}`;
    });
}
