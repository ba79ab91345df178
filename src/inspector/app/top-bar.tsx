import { useState } from "preact/hooks";
import { usePages, useTick } from "../api/use-load.js";
import { Action, Dialog } from "../ui/dialog.js";
import { TextField } from "../ui/forms.js";
import { Agent, Count, Facts } from "../ui/labels.js";
import { navigate, page, pageLink } from "./route.js";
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
        <img src="ui/icon.svg" alt="" width="22" height="22" /> <span>Stateboard</span>
      </a>
      <Project />
      <nav aria-label="Main">
        <a {...target("")}>Workflows</a>
        <a {...target("inbox")}>
          Inbox <Count of={waiting} />
        </a>
        {!identity.workflow && (
          <>
            <a {...target("fleet")}>Fleet</a>
            <a {...target("templates")}>Templates</a>
            {identity.admin && <a {...target("webhooks")}>Webhooks</a>}
          </>
        )}
        <a {...target("memory")}>Memory</a>
      </nav>
      <span class="push viewer">
        <Agent name={identity.agent} />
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
      <button class="quiet shortcuts" onClick={help}>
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

function Project() {
  const { project } = useSession().identity;
  return (
    <div class="project" role="group" aria-label="Project">
      <Action
        label="Open"
        button={project}
        title="Open another project"
        perform={({ name = "" }) => {
          navigate(pageLink("", { project: name.trim() }));
          return `Opening ${name}.`;
        }}
      >
        <p>
          You are in the project <strong>{project}</strong>. The root token opens any. For another token you
          are asked to sign in.
        </p>
        <TextField label="Project" name="name" required />
      </Action>
    </div>
  );
}
