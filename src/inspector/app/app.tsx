import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Stateboard } from "../../client/index.js";
import { connect, mayRetry } from "../api/connect.js";
import { explain, withoutAdviceForPrograms } from "../api/explain.js";
import { useGet } from "../api/use-load.js";
import { FleetPage } from "../fleet/fleet-page.js";
import { InboxPage } from "../inbox/inbox-page.js";
import { MemoryPage } from "../memory/memory-page.js";
import { WorkflowsPage } from "../pages/workflows-page.js";
import { RunPage } from "../run/run-page.js";
import { TemplatesPage } from "../templates/templates-page.js";
import { Await, Empty } from "../ui/states.js";
import { Toasts } from "../ui/toasts.js";
import { endSession } from "./provider-sign-in.js";
import { WebhooksPage } from "../webhooks/webhooks-page.js";
import { navigate, setParams, page, pageLink, param, runLink, useRouter } from "./route.js";
import { SessionContext, useSession } from "./session.js";
import { SignIn } from "./sign-in.js";
import {
  adoptLinkedToken,
  forgetToken,
  onSignOutElsewhere,
  signOutEverywhere,
  storeProject,
  storedProject,
  storedToken,
} from "./stored-token.js";
import { TopBar } from "./top-bar.js";
import { WebhookLink } from "./webhook-link.js";

export function App({ firstNotice }: { firstNotice: string | undefined }) {
  const [token, setToken] = useState(() => (adoptLinkedToken(), storedToken()));
  const [notice, setNotice] = useState(firstNotice);
  useRouter(() => {
    adoptLinkedToken();
    setToken(storedToken());
  });
  const askForToken = (why?: string): void => {
    setNotice(why);
    setToken(undefined);
  };
  useLayoutEffect(() => onSignOutElsewhere(() => askForToken("You signed out in another tab.")), []);
  if (token === undefined) return <SignIn notice={notice} onSignedIn={setToken} />;
  const project = param("project") ?? storedProject();
  return <SignedIn key={JSON.stringify([token, project])} {...{ token, project, askForToken }} />;
}

interface SignedInProps {
  readonly token: string;
  readonly project: string | undefined;
  readonly askForToken: (why?: string) => void;
}

function SignedIn({ token, project, askForToken }: SignedInProps) {
  const onUnauthenticated = (detail: string): void => {
    forgetToken(token);
    askForToken(withoutAdviceForPrograms(detail));
  };
  const connectAs = (agent?: string) => connect({ token, project, agent, onUnauthenticated });
  const api = useMemo(() => new Stateboard(connectAs()), []);
  const whoami = useGet(api, "GET /v1/whoami", {}, 0);
  const { data: identity, error } = whoami;
  const linked = param("project");
  useLayoutEffect(() => {
    if (!identity) return;
    storeProject(identity.project);
    // Every link names its project, so that it opens the same thing for whoever gets it.
    if (!linked) setParams({ project: identity.project });
  }, [identity, linked]);
  useLayoutEffect(() => {
    // A token for one workflow, such as the demo's, starts there.
    if (identity?.workflow && project && page() === "") navigate(runLink(identity.workflow));
  }, [identity]);

  if (error && !mayRetry(error)) {
    return (
      <main class="page">
        <Empty title="This link is for another project">
          {explain(error)}
          <span class="row ways-on">
            <a class="button" href="#/">
              Open your own project
            </a>
            <button class="primary" onClick={() => askForToken()}>
              Sign in to {project}
            </button>
          </span>
        </Empty>
      </main>
    );
  }
  const signOut = (): void => {
    // If the server cannot be reached, the session still ends when it expires.
    if (identity) endSession(token, identity).catch(() => undefined);
    signOutEverywhere();
    // The form must not suggest this project for the next token, and the address changes only later.
    setParams({ project: undefined });
    navigate("#/");
    askForToken();
  };
  return (
    <Await loaded={whoami}>
      {(identity) =>
        project && (
          <SessionContext.Provider value={{ api, connectAs, identity }}>
            <TopBar onSignOut={signOut} />
            <CurrentPage />
            <Toasts />
          </SessionContext.Provider>
        )
      }
    </Await>
  );
}

const PAGES = new Map([
  ["", { title: "Workflows", Page: WorkflowsPage }],
  ["inbox", { title: "Inbox", Page: InboxPage }],
  ["open", { title: "Opening", Page: WebhookLink }],
  ["fleet", { title: "Fleet", Page: FleetPage }],
  ["templates", { title: "Templates", Page: TemplatesPage }],
  ["webhooks", { title: "Webhooks", Page: WebhooksPage }],
  ["memory", { title: "Memory", Page: MemoryPage }],
]);

function CurrentPage() {
  const [name, id] = [page(), param("id")];
  const { project } = useSession().identity;
  const { title = "No such page", Page } = PAGES.get(name) ?? {};
  useEffect(() => {
    document.title = `${id ?? title} · ${project} · Stateboard`;
  }, [name, id]);
  if (Page) return <Page />;
  if (name === "run" && id) return <RunPage key={JSON.stringify([id, param("as")])} id={id} />;
  return (
    <main class="page">
      <Empty title="There is no such page">
        <a href={pageLink("")}>See all workflows</a>
      </Empty>
    </main>
  );
}
