import { useEffect, useState } from "preact/hooks";
import { Stateboard } from "../../client/index.js";
import { connect } from "../api/connect.js";
import { Form, TextField } from "../ui/forms.js";
import { findProvider, goToProvider } from "./provider-sign-in.js";
import { setParams, param } from "./route.js";
import { storeToken } from "./stored-token.js";

export function SignIn({
  notice,
  onSignedIn,
}: {
  notice: string | undefined;
  onSignedIn: (token: string) => void;
}) {
  const [provider, setProvider] = useState<string | null>(null);
  useEffect(() => void findProvider().then(setProvider, () => undefined), []);
  async function signIn({ token: typed = "", project = "", remember }: Partial<Record<string, string>>) {
    const token = typed.trim().replace(/^Bearer\s+/i, "");
    if (!/^[!-~]+$/.test(token)) throw new Error("A token has no spaces or accents. Copy it again, whole.");
    const identity = await new Stateboard(connect({ token, project })).whoami();
    storeToken(token, { project: identity.project, remember: remember !== undefined });
    setParams({ project: identity.project });
    onSignedIn(token);
  }
  return (
    <main class="sign-in card">
      <img src="ui/icon.svg" alt="" width="40" height="40" />
      <h1>Sign in to Stateboard</h1>
      {notice && (
        <p class="notice bad" role="alert">
          {notice}
        </p>
      )}
      {provider && <Form action={`Sign in with ${provider}`} onSubmit={goToProvider} />}
      <p class="muted">
        {provider
          ? "Or use a token."
          : "You will see what your token may read. The server prints an admin token when it starts."}
      </p>
      <Form action="Sign in" onSubmit={signIn}>
        <TextField label="Token" name="token" type="password" required autofocus />
        <TextField
          label="Project"
          name="project"
          placeholder="default"
          defaultValue={param("project")}
          hint="Only the root token needs one."
        />
        <label class="row">
          <input type="checkbox" name="remember" /> Stay signed in on this device
        </label>
      </Form>
    </main>
  );
}
