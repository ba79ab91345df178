import { isIP } from "node:net";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { SignInOptions } from "../services/sign-in/options.js";
import { bucketUrl } from "../store/blobs/bucket-url.js";
import { StartupError } from "../store/database/errors.js";
import { type Given, find, refusal, wholeNumber } from "./given.js";
import { SETTINGS, type Flags } from "./setting-table.js";
import { readSignIn } from "./sign-in-settings.js";
import type { EmbeddingsEndpoint } from "../store/memories/embedder.js";

const MAX_PORT = 65_535;
const MAX_POOL_SIZE = 1000;
const MAX_WORKERS = 64;
const OWN_PATHS = ["v1", "ui", "docs", "mcp", "metrics", "healthz", "readyz", "openapi.json"];
const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

export interface StorageSettings {
  readonly database: { url: string; poolSize?: number } | { dataDir: string };
  readonly dataDir: string;
  readonly logLevel: string;
}

export interface Settings extends StorageSettings {
  readonly host: string;
  readonly port: number;
  readonly workers: number;
  readonly basePath: string | undefined;
  readonly allowedOrigins: string[] | undefined;
  readonly signIn: SignInOptions | undefined;
  readonly webhookAllow: string[] | undefined;
  readonly adminToken: string | undefined;
  readonly auditKeys: string[] | undefined;
  readonly artifactStore: string | undefined;
  readonly embeddings: EmbeddingsEndpoint | undefined;
}

export function readStorageSettings(flags: Flags, env: NodeJS.ProcessEnv): StorageSettings {
  const dataDir = directory(findOrDefault("dataDir", flags, env));
  const url = find("databaseUrl", flags, env);
  const pool = find("poolSize", flags, env);
  const poolSize = pool && wholeNumber(pool, 1, MAX_POOL_SIZE);
  return {
    database: url ? { url: url.text, poolSize } : { dataDir },
    dataDir,
    logLevel: logLevel(findOrDefault("logLevel", flags, env)),
  };
}

export function readSettings(flags: Flags, env: NodeJS.ProcessEnv): Settings {
  const token = find("adminToken", flags, env);
  const keys = find("auditKey", flags, env);
  const path = find("basePath", flags, env);
  const origins = find("allowedOrigins", flags, env);
  const storage = readStorageSettings(flags, env);
  return {
    ...storage,
    workers: workers(findOrDefault("workers", flags, env), storage),
    host: host(findOrDefault("host", flags, env)),
    port: wholeNumber(findOrDefault("port", flags, env), 0, MAX_PORT),
    basePath: path && basePath(path),
    allowedOrigins: origins && allowedOrigins(origins),
    signIn: readSignIn(flags, env),
    webhookAllow: find("webhookAllow", flags, env)?.text.match(/[^\s,]+/g) ?? undefined,
    adminToken: token && adminToken(token),
    auditKeys: keys && auditKeys(keys),
    artifactStore: readArtifactStore(flags, env),
    embeddings: embeddings(flags, env),
  };
}

export function readArtifactStore(flags: Flags, env: NodeJS.ProcessEnv): string | undefined {
  const given = find("artifactStore", flags, env);
  return given && bucketUrl(given.text, given.source);
}

function findOrDefault(
  name: "port" | "workers" | "host" | "dataDir" | "logLevel" | "embeddingsModel",
  flags: Flags,
  env: NodeJS.ProcessEnv,
): Given {
  return find(name, flags, env) ?? { source: SETTINGS[name].variable, text: SETTINGS[name].fallback };
}

function workers(given: Given, { database }: StorageSettings): number {
  const count = wholeNumber(given, 1, MAX_WORKERS);
  if (count === 1 || "url" in database) return count;
  throw new StartupError(
    `The embedded database serves one process. Set DATABASE_URL, or leave out ${given.source}.`,
  );
}

function host(given: Given): string {
  const address = given.text.replace(/^\[(.*)\]$/, "$1");
  if (isIP(address) !== 0 || /^[\w.-]+$/.test(address)) return address;
  throw refusal(given, "an address or host name with no scheme or port, such as 127.0.0.1 or 0.0.0.0");
}

function basePath(given: Given): string | undefined {
  const segments = given.text.split("/").filter((segment) => segment !== "");
  const [first] = segments;
  if (first === undefined) return undefined;
  if (!segments.every((segment) => /^(?!\.\.?$)[\w.~-]+$/.test(segment)))
    throw refusal(given, "a path of letters, digits and - . _ ~, with no host, such as /stateboard");
  // A URL is taken with or without the base path, so the two must differ.
  if (OWN_PATHS.includes(first)) throw refusal(given, `a path outside the server's own /${first}`);
  return `/${segments.join("/")}`;
}

/** In the form that browsers send: lower case, with no default port and no slash at the end. */
function allowedOrigins({ source, text }: Given): string[] {
  return (text.match(/[^\s,]+/g) ?? []).map((origin) => {
    if (origin === "*") return origin;
    const url = /^[a-z][\w+.-]*:\/\/[^/*?#@]+\/?$/i.test(origin) ? URL.parse(origin) : null;
    if (url) return `${url.protocol}//${url.host}`;
    throw refusal(
      { source, text: origin },
      "* or origins with no path or wildcard, such as https://app.example.com",
    );
  });
}

function embeddings(flags: Flags, env: NodeJS.ProcessEnv): EmbeddingsEndpoint | undefined {
  const given = find("embeddingsUrl", flags, env);
  if (!given) return undefined;
  const url = URL.parse(given.text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new StartupError(
      `${given.source} must be an http or https URL with no user or password, such as http://127.0.0.1:11434/v1.`,
    );
  }
  const key = find("embeddingsKey", flags, env);
  return {
    url: url.href,
    model: findOrDefault("embeddingsModel", flags, env).text,
    key: key && adminToken(key),
  };
}

function logLevel(given: Given): string {
  const level = given.text.toLowerCase().replace(/^warning$/, "warn");
  if (LOG_LEVELS.includes(level)) return level;
  throw refusal(given, `one of ${LOG_LEVELS.join(", ")}`);
}

// No shell expands the tilde in `--data-dir=~/state` or in an env file.
function directory({ text }: Given): string {
  return resolve(text.replace(/^~(?=$|[/\\])/, () => homedir()));
}

function adminToken({ source, text }: Given): string {
  if (/^[!-~]+$/.test(text)) return text;
  throw new StartupError(`${source} must be printable ASCII with no spaces, since it travels in a header.`);
}

function auditKeys({ source, text }: Given): string[] {
  const keys = text.split(",").map((key) => key.trim());
  // In "$NEW,$OLD" with NEW unset, skipping the gap would go on signing with the old key.
  if (!keys.includes("")) return keys;
  throw new StartupError(`${source} holds an empty key: give one key, or several with commas between them.`);
}
