import fc from "fast-check";
import { expect, it } from "vitest";
import {
  addNumbers,
  compareNumbers,
  parseJson,
  stringifyJson,
  subtractNumbers,
} from "../../src/kernel/json/index.js";
import { numberText, refusal, SEEDED } from "./support.js";

/** The number times 10^200, which makes every generated number whole. */
function scaled(number) {
  const [mantissa, exponent = "0"] = stringifyJson(number).split(/e/i);
  const [whole, fraction = ""] = mantissa.split(".");
  return BigInt(whole + fraction) * 10n ** BigInt(200 + Number(exponent) - fraction.length);
}

it.each([
  ["0.1", "0.2", "0.3"],
  ["9007199254740991", "2", "9007199254740993"],
  ["999999999999999999999999", "1", "1000000000000000000000000"],
  ["1.50", "-1.5", "0"],
  ["1e999999999", "0", "1e+999999999"],
  ["1e999", "1e999", "2e+999"],
])("%s + %s is %s", (a, b, total) => {
  expect(stringifyJson(addNumbers(parseJson(a), parseJson(b)))).toBe(total);
});

it("adds, subtracts and compares as big integers do", () => {
  fc.assert(
    fc.property(
      numberText.map((text) => parseJson(text)),
      numberText.map((text) => parseJson(text)),
      (a, b) => {
        expect(scaled(addNumbers(a, b))).toBe(scaled(a) + scaled(b));
        expect(scaled(subtractNumbers(a, b))).toBe(scaled(a) - scaled(b));
        expect(compareNumbers(a, b)).toBe(Math.sign(Number(scaled(a) - scaled(b))));
      },
    ),
    SEEDED,
  );
});

it("compares numbers too far apart to add, and refuses to add them", () => {
  expect(compareNumbers(parseJson("1e999999999"), 1)).toBe(1);
  expect(refusal(() => addNumbers(parseJson("1e999999999"), 1))).toMatch(/^number: .*1000 digits/);
});
