/** Each kind is matched by a case's name and the server's reply, and must occur exactly `count` times. */
export const knownMisses = [
  {
    why: "the spec is refused, since a $dynamicRef with several anchors of one name is not supported",
    name: /(dynamicRef|unevaluated\w+)\.json/,
    reply: /several anchors of one name/,
    count: 21,
  },
  {
    why: "the spec is refused, since remote schemas are never fetched",
    name: /dynamicRef\.json/,
    reply: /never fetched/,
    count: 13,
  },
  {
    why: "the spec is refused, since the validator takes a $ref beside a nested $id for a loop",
    name: /ref\.json: (refs with relative uris|relative refs with absolute uris|URN ref with nested pointer)/,
    reply: /loop that never ends/,
    count: 8,
  },
  {
    why: "the verdict is wrong, since the validator's unevaluated* overlooks contains, nested items and an if with no then",
    name: /unevaluated\w+\.json: .*(contains|nested items|if without then|then not defined)/i,
    reply: /schema_violation|"seq"/,
    count: 13,
  },
];
