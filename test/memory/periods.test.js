import { expect, test } from "vitest";
import { periodsIn } from "../../src/services/memory/periods.js";

// A Wednesday.
const NOW = Date.UTC(2024, 2, 13, 15);
const day = (time) => (Math.abs(time) > 1e15 ? "open" : new Date(time).toISOString().slice(0, 10));
const covers = (question, date) =>
  periodsIn(question, NOW).some(({ since, until }) => since <= Date.parse(date) && Date.parse(date) < until);

test.each([
  ["on 8 May, 2023?", "2023-05-08 2023-05-09"],
  ["on May 8th 2023", "2023-05-08 2023-05-09"],
  ["on October 13,2023", "2023-10-13 2023-10-14"],
  ["the 3rd of Sept. 2022", "2022-09-03 2022-09-04"],
  ["am 8. Mai 2023", "2023-05-08 2023-05-09"],
  ["el 8 de mayo de 2023", "2023-05-08 2023-05-09"],
  ["2023年5月8日她做了什么", "2023-05-08 2023-05-09"],
  ["as of December 2023", "2023-12-01 2024-01-01"],
  ["in 2022", "2022-01-01 2023-01-01"],
  ["Q2 2023", "2023-04-01 2023-07-01"],
  ["during the summer of 2022", "2022-06-01 2022-09-01"],
  ["last summer", "2023-06-01 2023-09-01"],
  ["the first week of August 2023", "2023-08-01 2023-08-08"],
  ["in the last week of August 2023", "2023-08-25 2023-09-01"],
  ["towards the end of April 2023", "2023-04-21 2023-05-01"],
  ["the week before 9 June 2023", "2023-06-02 2023-06-09"],
  ["on the Sunday before October 25, 2022", "2022-10-18 2022-10-25"],
  ["two days after 9 June 2023", "2023-06-10 2023-06-12"],
  ["before April 10, 2023", "open 2023-04-10"],
  ["since June", "2023-06-01 open"],
  ["yesterday", "2024-03-12 2024-03-13"],
  ["the day before yesterday", "2024-03-11 2024-03-12"],
  ["three days ago", "2024-03-10 2024-03-11"],
  ["last week", "2024-03-04 2024-03-11"],
  ["last weekend", "2024-03-09 2024-03-11"],
  ["last Wednesday", "2024-03-06 2024-03-07"],
  ["last month", "2024-02-01 2024-03-01"],
  ["dinner in July last year", "2023-07-01 2023-08-01"],
  ["dinner July of last year", "2023-07-01 2023-08-01"],
  ["14th of July last year", "2023-07-14 2023-07-15"],
  ["last year in March", "2023-03-01 2023-04-01"],
  ["last year, on the 4th of May", "2023-05-04 2023-05-05"],
  ["in February this year", "2024-02-01 2024-03-01"],
  ["summer two years ago", "2022-06-01 2022-09-01"],
  ["the first week of August last year", "2023-08-01 2023-08-08"],
  ["since June two years ago", "2022-06-01 open"],
  ["in the past 10 days", "2024-03-03 2024-03-13"],
])("%s is %s", (question, expected) => {
  expect(periodsIn(question, NOW).map(({ since, until }) => `${day(since)} ${day(until)}`)).toEqual([
    expected,
  ]);
});

test.each([
  ["in July", "2021-07-20", "2021-08-20"],
  ["on 4 July", "2019-07-04", "2019-07-05"],
  ["between August 11 and August 15 2023", "2023-08-13", "2023-08-17"],
  ["from March to June last year", "2023-04-15", "2022-04-15"],
  ["in February or last year", "2024-02-15", "2024-01-15"],
  ["from March to June", "2022-04-15", "2022-09-15"],
])("%s covers %s and not %s", (question, inside, outside) => {
  expect([covers(question, inside), covers(question, outside)]).toEqual([true, false]);
});

test.each(["May I march on?", "Did prices fall?", "Where is INV-2023?", "Who is April?", "version 3.2019.1"])(
  "%s names no time",
  (question) => expect(periodsIn(question, NOW)).toEqual([]),
);
