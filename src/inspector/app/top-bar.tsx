import { useState } from "preact/hooks";
import { usePages, useTick } from "../api/use-load.js";
import { Dialog } from "../ui/dialog.js";
import { Agent, Count, Facts } from "../ui/labels.js";
import { page, pageLink } from "./route.js";
import { useSession } from "./session.js";
import { useShortcuts } from "./shortcuts.js";
import { applyTheme, chosenTheme, themes } from "./theme.js";

const SHORTCUTS = {
  "/": "Search",
  "1 – 9": "Switch between a run's tabs",
  "[ and ]": "Move the time slider by one commit",
  L: "Return to live",
  "← and →": "Move along the timeline, from a mark",
  Esc: "Close the side panel or a dialog",
  "?": "This list",
};

export function TopBar({ onSignOut }: { onSignOut: () => void }) {
  const { api, identity } = useSession();
  const waiting = usePages(api, "GET /v1/attention", {}, useTick());
  const [helping, setHelping] = useState(false);
  const help = (): void => {
    setHelping(true);
  };
  useShortcuts({ "?": help, "/": () => document.querySelector<HTMLElement>("input[type=search]")?.focus() });
  const target = (name: string) => ({
    href: pageLink(name),
    "aria-current": (page() === "run" ? "" : page()) === name ? ("page" as const) : undefined,
  });
  return (
    <header class="top-bar">
      <a class="brand" href={pageLink("")}>
        <img src="ui/icon.svg" alt="" width="22" height="22" /> Stateboard
      </a>
      <nav aria-label="Main">
        <a {...target("")}>Workflows</a>
        <a {...target("inbox")}>
          Inbox <Count of={waiting} />
        </a>
        <a {...target("memory")}>Memory</a>
      </nav>
      <span class="row push">
        <Agent name={identity.agent} /> <span class="muted">in {identity.project}</span>
      </span>
      <select
        class="quiet"
        aria-label="Theme"
        onChange={({ currentTarget }) => {
          applyTheme(currentTarget.value);
        }}
      >
        {themes.map((theme) => (
          <option value={theme} selected={theme === chosenTheme()}>{`Theme: ${theme}`}</option>
        ))}
      </select>
      <button class="quiet" onClick={help}>
        Shortcuts
      </button>
      <button class="quiet" onClick={onSignOut}>
        Sign out
      </button>
      {helping && (
        <Dialog
          title="Keyboard shortcuts"
          onClose={() => {
            setHelping(false);
          }}
        >
          <Facts of={SHORTCUTS} />
        </Dialog>
      )}
    </header>
  );
}
