import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { memoriesOf } from "./support.js";

const board = useBoard();
let users = 0;

/** A scope with an episode for each date. */
async function talk(sessions) {
  const user = memoriesOf(board.admin, `user:${++users}`);
  for (const [date, turns] of Object.entries(sessions))
    await user.addAll(turns.map((text) => ({ text, episode: date, occurredAt: date })));
  return user;
}

test("the answer to a matching question is found, though it shares no word with the search", async () => {
  const user = await talk({
    "2023-05-08": ["Hello", "Nice day", "Very", "So what is your puppy called?", "Biscuit."],
    "2023-05-09": ["Good morning"],
  });
  expect(await user.search("puppy")).toEqual([
    "So what is your puppy called?",
    "Biscuit.",
    "Very",
    "Nice day",
  ]);
});

test("neighbours go by when they occurred, and come from no other scope or episode", async () => {
  const user = memoriesOf(board.admin, "user:order");
  for (const minute of [5, 1, 4, 0, 3, 2]) {
    await user.add(`n${minute}`, { episode: "e", occurredAt: `2023-05-08T10:0${minute}:00Z` });
    await user.add("other", { episode: "f", occurredAt: `2023-05-08T10:0${minute}:00Z` });
    await memoriesOf(board.admin, "user:closed").add("secret", {
      episode: "e",
      occurredAt: `2023-05-08T10:0${minute}:00Z`,
    });
  }
  expect(await user.search("n0")).toEqual(["n0", "n1", "n2"]);
  expect(await user.search("n0", { until: "2023-05-08T10:01:00Z" })).toEqual(["n0", "n1"]);
});

test("of two like hits, the one whose episode matches the rest of the question comes first", async () => {
  const user = await talk({
    "2023-05-08": ["We reached Oslo", "Yes", "Good", "Right", "The hotel was cheap"],
    "2023-06-01": ["We reached Rome", "Yes", "Good", "Right", "The hotel was dear"],
  });
  const hits = await user.search("hotel in Oslo");
  expect(hits.filter((text) => text.includes("hotel"))).toEqual([
    "The hotel was cheap",
    "The hotel was dear",
  ]);
});

test("a question about someone favours what they said over what was said to them", async () => {
  const user = await talk({
    "2023-05-08": ["Ann: I paint lakes and hills"],
    "2023-06-01": ["Bob: Ann, I paint"],
  });
  expect((await user.search("What does Ann paint?"))[0]).toBe("Ann: I paint lakes and hills");
});

test("a date in the question favours that time, then the days after it, and hides nothing", async () => {
  const user = await talk({
    "2023-05-08": ["Cooked soup"],
    "2023-05-12": ["Cooked rice"],
    "2023-09-01": ["Cooked fish"],
  });
  expect(await user.search("What did she cook on 8 May, 2023?")).toEqual([
    "Cooked soup",
    "Cooked rice",
    "Cooked fish",
  ]);
  expect(await user.search("What happened on May 12th?")).toEqual(["Cooked rice"]);
});
