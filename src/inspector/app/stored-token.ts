/** Each tab has its own token and project. "Stay signed in" also keeps them for new tabs. */
const TOKEN = "stateboard.token";
const PROJECT = "stateboard.project";
/** The time of the last sign-out. A tab that holds another value signed in before it, even if it slept through it. */
const SIGNED_OUT = "stateboard.signedOut";

function put(storage: Storage, key: string, value: string | null | undefined): void {
  if (value) storage.setItem(key, value);
  else storage.removeItem(key);
}

function missedSignOut(): boolean {
  return sessionStorage.getItem(SIGNED_OUT) !== localStorage.getItem(SIGNED_OUT);
}

export function storedToken(): string | undefined {
  if (missedSignOut() || sessionStorage.getItem(TOKEN) === null)
    for (const key of [TOKEN, PROJECT, SIGNED_OUT]) put(sessionStorage, key, localStorage.getItem(key));
  return sessionStorage.getItem(TOKEN) ?? undefined;
}

export function storeToken(token: string, { project = "", remember = false } = {}): void {
  put(sessionStorage, SIGNED_OUT, localStorage.getItem(SIGNED_OUT));
  for (const storage of remember ? [sessionStorage, localStorage] : [sessionStorage]) {
    put(storage, TOKEN, token);
    put(storage, PROJECT, project);
  }
}

/** For an address that names no project. */
export function storedProject(): string | undefined {
  return sessionStorage.getItem(PROJECT) ?? undefined;
}

export function storeProject(project: string): void {
  sessionStorage.setItem(PROJECT, project);
}

/** Tabs with other tokens work on. */
export function forgetToken(token: string): void {
  for (const storage of [sessionStorage, localStorage])
    if (storage.getItem(TOKEN) === token) storage.removeItem(TOKEN);
}

export function signOutEverywhere(): void {
  for (const storage of [sessionStorage, localStorage])
    for (const key of [TOKEN, PROJECT]) storage.removeItem(key);
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
}

export function onSignOutElsewhere(listener: () => void): void {
  // A page that the Back button restores has heard no `storage` event.
  for (const event of ["storage", "pageshow"])
    addEventListener(event, () => {
      if (!missedSignOut() || sessionStorage.getItem(TOKEN) === null) return;
      sessionStorage.removeItem(TOKEN);
      listener();
    });
}

/** Moves the token of a `#token=` link out of the address bar and the tab's history. */
export function adoptLinkedToken(): void {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return;
  history.replaceState(null, "", "#/");
  storeToken(token);
}
