import { StartupError } from "../store/database/errors.js";
import { type Flags, SETTINGS, type SettingName } from "./setting-table.js";

/** A setting's text, with the flag or variable that it came from. */
export interface Given {
  readonly source: string;
  readonly text: string;
}

export function find(name: SettingName, flags: Flags, env: NodeJS.ProcessEnv): Given | undefined {
  const { flag, variable } = SETTINGS[name];
  return [
    { source: flag, text: flags[name]?.trim() ?? "" },
    { source: variable, text: env[variable]?.trim() ?? "" },
  ].find(({ text }) => text !== "");
}

/** Quotes the value, so it is not for secrets. */
export function refusal({ source, text }: Given, expected: string): StartupError {
  return new StartupError(`${source} must be ${expected}, not ${JSON.stringify(text)}.`);
}

export function wholeNumber(given: Given, least: number, most: number): number {
  const value = Number(given.text);
  if (/^\d+$/.test(given.text) && value >= least && value <= most) return value;
  throw refusal(given, `a whole number from ${least} to ${most}`);
}
