/** Lets the lookups for a group's items start together, and so share a query. */
export async function* inGroups<Item>(items: AsyncIterable<Item>, size: number): AsyncIterable<Item[]> {
  const group: Item[] = [];
  for await (const item of items) if (group.push(item) === size) yield group.splice(0);
  if (group.length > 0) yield group;
}
