import { Command } from "commander";
import { SETTINGS, type Setting, type SettingName } from "../start/setting-table.js";

export function commandWithSettings(commandName: string, settingNames: readonly SettingName[]): Command {
  const command = new Command(commandName);
  for (const name of settingNames) {
    const { flag, argument, meaning, variable, fallback }: Setting = SETTINGS[name];
    const sources = fallback === undefined ? variable : `${variable}; default ${fallback}`;
    command.option(`${flag} <${argument}>`, `${meaning} (${sources})`);
  }
  return command;
}
