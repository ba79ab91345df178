import { useEffect, useMemo, useState } from "preact/hooks";
import { Api, isPassing } from "../api/api.js";
import type { Identity } from "../api/types.js";
import { useGet } from "../api/use-load.js";
import { InboxPage } from "../inbox/inbox-page.js";
import { MemoryPage } from "../memory/memory-page.js";
import { WorkflowsPage } from "../pages/workflows-page.js";
import { RunPage } from "../run/run-page.js";
import { Await, Empty } from "../ui/states.js";
import { Toasts } from "../ui/toasts.js";
import { adjust, page, pageLink, param, useRouter } from "./route.js";
import { SessionContext, adoptLinkedToken, forgetToken, storedToken } from "./session.js";
import { SignIn } from "./sign-in.js";
import { TopBar } from "./top-bar.js";

const DEFAULT_PROJECT = "default";

export function App() {
  const [token, setToken] = useState(() => (adoptLinkedToken(), storedToken()));
  const [notice, setNotice] = useState<string>();
  useRouter(() => {
    adoptLinkedToken();
    setToken(storedToken());
  });
  const signOut = (why?: string): void => {
    forgetToken();
    setNotice(why);
    setToken(undefined);
  };
  if (token === undefined) return <SignIn notice={notice} onSignedIn={setToken} />;
  return <SignedIn key={token} token={token} signOut={signOut} />;
}

function SignedIn({ token, signOut }: { token: string; signOut: (why?: string) => void }) {
  const project = param("project");
  const api = useMemo(
    () =>
      new Api({
        token,
        project,
        onUnauthenticated: ({ message }) => {
          signOut(message);
        },
      }),
    [project],
  );
  const whoami = useGet<Identity>(api, "/whoami", {}, 0);
  const { data: identity, error } = whoami;
  useEffect(() => {
    // Links name the project, so that they open the same run for a holder of the root token.
    if (identity && !project && identity.project !== DEFAULT_PROJECT) adjust({ project: identity.project });
  }, [identity]);

  if (error && !isPassing(error)) {
    return (
      <main class="page">
        <Empty title="This link is for another project">
          {error.message} <a href="#/">Open your own project</a>
        </Empty>
      </main>
    );
  }
  return (
    <Await loaded={whoami}>
      {(identity) => (
        <SessionContext.Provider value={{ api, identity }}>
          <TopBar
            onSignOut={() => {
              signOut();
            }}
          />
          <CurrentPage />
          <Toasts />
        </SessionContext.Provider>
      )}
    </Await>
  );
}

function CurrentPage() {
  const [name, id] = [page(), param("id")];
  useEffect(() => {
    document.title = `${id ?? { inbox: "Inbox", memory: "Memory" }[name] ?? "Workflows"} · Stateboard`;
  }, [name, id]);
  if (name === "") return <WorkflowsPage />;
  if (name === "inbox") return <InboxPage />;
  if (name === "memory") return <MemoryPage />;
  if (name === "run" && id) return <RunPage key={JSON.stringify([id, param("as")])} id={id} />;
  return (
    <main class="page">
      <Empty title="There is no such page">
        <a href={pageLink("")}>See all workflows</a>
      </Empty>
    </main>
  );
}
