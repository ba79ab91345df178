import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { hasPgvector, memoriesOf } from "./support.js";

const board = useBoard();

test.each([
  ["Where does she live?", "Lives in Lisbon", "She does yoga where she can"],
  ["Any allergies?", "Is allergic to peanuts", "Has a cat"],
  ["cafe", "Likes the CAFÉ nearby", "Has a cat"],
  ["Wo wohnt sie?", "Sie wohnen in Köln", "Sie spielt Tennis, wo sie kann"],
  ["Welche Farbe mag er?", "Lieblingsfarbe ist Blau", "Er spielt Tennis"],
  ["Lieblingsfarbe?", "Mag die Farbe Blau", "Er spielt Tennis"],
  ["Muenchen", "Arbeitet in München", "Er spielt Tennis"],
  ["她住在哪里？", "住在北京", "她在学习钢琴"],
  ["彼女はどこに住んでいますか", "東京に住んでいる", "猫を飼っています"],
  ["vacation", "Vacations in June", "Works at the station"],
])("%s finds %s, and not %s", async (question, answer, other) => {
  const user = memoriesOf(board.admin, `user:${question}`);
  await user.addAll([{ text: answer }, { text: other }]);
  expect(await user.search(question)).toEqual([answer]);
});

test.each([
  ["C++", "Writes C++ every day", "Writes C#", "Writes C"],
  ["user by id", "getUserById throws", "Has a cat"],
  ["2026-03-01", "The audit is on 2026-03-01", "The audit is on 2026-01-03"],
  ["toplantı", "Toplantılar sabah yapılır", "Has a cat"],
  ["gatti", "Ha un gatto", "Has a cat"],
  ["What did she buy?", "Bought a kayak", "Has a cat"],
])("%s puts %s first, though it is the oldest", async (question, ...texts) => {
  const user = memoriesOf(board.admin, `user:first ${question}`);
  await user.addAll(texts.map((text) => ({ text })));
  expect((await user.search(question))[0]).toBe(texts[0]);
});

test("a memory is found by its tags, and by its new tags alone once they change", async () => {
  const user = memoriesOf(board.admin, "user:tags");
  const { id } = await user.add("Send it by the fifth", { tags: ["billing"] });
  expect(await user.search("billing")).toEqual(["Send it by the fifth"]);
  await board.admin.ok.put(`/v1/memories/${id}`, { tags: ["tax-forms"] });
  expect(await user.search("billing")).toEqual([]);
  expect(await user.search("tax")).toEqual(["Send it by the fifth"]);
});

test.each([30, 700])("%i copies of one fact do not crowd out another", async (length) => {
  const user = memoriesOf(board.admin, `user:copies-${length}`);
  await user.add("Takes her tea with lemon and no sugar");
  await user.addAll(Array.from({ length }, (_, n) => ({ text: n % 2 ? "Likes tea" : "likes  tea." })));
  const hits = await user.hits("tea");
  expect(hits[1].text).toBe("Takes her tea with lemon and no sugar");
  expect(new Set(hits.map(({ id }) => id)).size).toBe(10);
  expect(hits).toEqual(hits.toSorted((a, b) => b.score - a.score));
});

test("the newer wins a near tie, by when it occurred, and a better match still wins", async () => {
  const user = memoriesOf(board.admin, "user:moved");
  await user.add("Lives in Porto");
  await user.add("Lives in Lisbon now");
  await user.add("Lives in Faro", { occurredAt: "2019-05-01" });
  expect(await user.hits("Where does she live?")).toMatchObject([
    { text: "Lives in Lisbon now", occurredAt: null, updatedAt: expect.any(String) },
    { text: "Lives in Porto" },
    { text: "Lives in Faro", occurredAt: "2019-05-01T00:00:00.000Z" },
  ]);
  expect((await user.search("When did she live in Faro?"))[0]).toBe("Lives in Faro");
});

test("tags, since, until and a date in the question reach past the many memories that match better", async () => {
  const user = memoriesOf(board.admin, "user:filters");
  const text = "The standup ran long, as it often does";
  await user.add(text, { tags: ["a", "b"], occurredAt: "2023-05-08T13:00:00Z" });
  await user.addAll(Array.from({ length: 600 }, (_, n) => ({ text: `Standup ${n}`, tags: ["a"] })));
  for (const filter of [
    { tags: ["a", "b"] },
    { until: "2023-05-08" },
    { since: "2023-05-08T13:00:00Z", until: "2023-05-08T15:00:00+02:00" },
  ])
    expect(await user.search("standup", filter)).toEqual([text]);
  expect(await user.search("long", { since: "2023-05-09" })).toEqual([]);
  expect((await user.search("How was the standup in early May?"))[0]).toBe(text);
  for (const filter of [
    { since: "May" },
    { since: "2023-02-30" },
    { since: "2024-01-01", until: "2023-01-01" },
  ]) {
    expect(await board.admin.post("/v1/memories/search", { query: "x", ...filter })).toMatchObject(
      refused(400, "invalid_request", { detail: expect.stringContaining("since") }),
    );
  }
});

test("other users' and projects' memories do not move a score", async () => {
  const user = memoriesOf(board.admin, "user:a");
  await user.addAll([{ text: "Drinks tea" }, { text: "Has a cat" }]);
  const before = await user.hits("tea");
  await memoriesOf(board.admin, "user:b").add("tea and more tea");
  await memoriesOf(board.admin.with({ "stateboard-project": "p" }), "user:a").add("tea");
  expect(await user.hits("tea")).toEqual(before);
});

test("the one memory that joins two common words is found, though it is old and long", async () => {
  const user = memoriesOf(board.admin, "user:common");
  await user.add("Al now naps upstairs");
  for (const text of ["Al sat", "Bo naps"]) await user.addAll(Array.from({ length: 600 }, () => ({ text })));
  expect(await user.search("Where does Al nap?", { limit: 1 })).toEqual(["Al now naps upstairs"]);
});

test.skipIf(hasPgvector)("an embedding is refused by name where pgvector is missing", async () => {
  const reply = await board.admin.post("/v1/memories", { scope: "project", text: "x", embedding: [1] });
  expect(reply).toMatchObject(
    refused(400, "invalid_request", { detail: expect.stringContaining("pgvector") }),
  );
});

test.runIf(hasPgvector)("a search with an embedding finds by meaning and by words", async () => {
  const scope = "user:hybrid";
  const user = memoriesOf(board.admin, scope);
  await user.addAll([
    { text: "Owns a puppy", embedding: [1, 0, 0] },
    { text: "Plays chess", embedding: [0, 1, 0] },
  ]);
  expect(await user.search("dog", { embedding: [0.9, 0.1, 0] })).toEqual(["Owns a puppy", "Plays chess"]);
  expect(await user.search("chess", { embedding: [0.9, 0.1, 0] })).toEqual(["Plays chess", "Owns a puppy"]);
  const wrong = refused(400, "invalid_request", { detail: expect.stringContaining("2 dimensions") });
  expect(await board.admin.post("/v1/memories", { scope, text: "x", embedding: [1, 0] })).toMatchObject(
    wrong,
  );
  expect(
    await board.admin.post("/v1/memories/search", { scope, query: "x", embedding: [1, 0] }),
  ).toMatchObject(wrong);
});

test.runIf(hasPgvector)("a hit that the embedding found tells its cosine", async () => {
  const user = memoriesOf(board.admin, "user:cosine");
  await user.addAll([{ text: "Owns a puppy", embedding: [3, 4] }, { text: "Likes dogs" }]);
  const hits = await user.hits("dog", { embedding: [2, 0] });
  expect(Object.fromEntries(hits.map(({ text, similarity }) => [text, similarity]))).toEqual({
    "Owns a puppy": expect.closeTo(0.6),
    "Likes dogs": undefined,
  });
});

test.runIf(hasPgvector)("a scope too large to compare in full still gives its nearest", async () => {
  const user = memoriesOf(board.admin, "user:large");
  const at = (n) => [Math.cos(n), Math.sin(n), Math.cos(n / 7), Math.sin(n / 7)];
  for (const start of [0, 700, 1400]) {
    await user.addAll(
      Array.from({ length: 700 }, (_, n) => ({ text: `${start + n}`, embedding: at(start + n) })),
    );
  }
  expect(await user.search(undefined, { embedding: at(1234), limit: 1 })).toEqual(["1234"]);
});
