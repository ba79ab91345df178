export interface Setting {
  readonly variable: string;
  readonly flag: string;
  readonly argument: string;
  readonly meaning: string;
  readonly fallback?: string;
}

/** Each key is its flag in camelCase, which is how commander reports it. */
export const SETTINGS = {
  port: {
    variable: "PORT",
    flag: "--port",
    argument: "number",
    meaning: "port to listen on; 0 picks a free one",
    fallback: "7411",
  },
  host: {
    variable: "HOST",
    flag: "--host",
    argument: "address",
    meaning: "address to listen on",
    fallback: "127.0.0.1",
  },
  basePath: {
    variable: "STATEBOARD_BASE_PATH",
    flag: "--base-path",
    argument: "path",
    meaning: "the path under which a proxy offers this server, such as /stateboard",
  },
  allowedOrigins: {
    variable: "STATEBOARD_ALLOWED_ORIGINS",
    flag: "--allowed-origins",
    argument: "origins",
    meaning: "comma-separated origins of web pages that may call this server, or *",
  },
  webhookAllow: {
    variable: "STATEBOARD_WEBHOOK_ALLOW",
    flag: "--webhook-allow",
    argument: "hosts",
    meaning: "comma-separated private hosts or CIDR ranges that webhooks may reach",
  },
  databaseUrl: {
    variable: "DATABASE_URL",
    flag: "--database-url",
    argument: "url",
    meaning: "Postgres to use in place of the embedded database",
  },
  poolSize: {
    variable: "STATEBOARD_POOL_SIZE",
    flag: "--pool-size",
    argument: "number",
    meaning: "most pooled connections to Postgres",
  },
  workers: {
    variable: "STATEBOARD_WORKERS",
    flag: "--workers",
    argument: "number",
    meaning: "processes that share the port, to use several cores; needs Postgres",
    fallback: "1",
  },
  dataDir: {
    variable: "STATEBOARD_DATA_DIR",
    flag: "--data-dir",
    argument: "path",
    meaning: "folder for embedded data and generated secrets",
    fallback: ".stateboard",
  },
  artifactStore: {
    variable: "STATEBOARD_ARTIFACT_STORE",
    flag: "--artifact-store",
    argument: "url",
    meaning: "s3://BUCKET/PREFIX, to keep artifacts' bytes there in place of the database",
  },
  adminToken: {
    variable: "STATEBOARD_ADMIN_TOKEN",
    flag: "--admin-token",
    argument: "token",
    meaning: "the root token; generated once if unset",
  },
  auditKey: {
    variable: "STATEBOARD_AUDIT_KEY",
    flag: "--audit-key",
    argument: "keys",
    meaning: "comma-separated audit keys, of which the first signs; generated once if unset",
  },
  oidcIssuer: {
    variable: "STATEBOARD_OIDC_ISSUER",
    flag: "--oidc-issuer",
    argument: "url",
    meaning: "the OpenID Connect provider whose people may sign in",
  },
  oidcAudience: {
    variable: "STATEBOARD_OIDC_AUDIENCE",
    flag: "--oidc-audience",
    argument: "audiences",
    meaning: "comma-separated audiences, of which a person's token must name one",
  },
  oidcAgentClaim: {
    variable: "STATEBOARD_OIDC_AGENT_CLAIM",
    flag: "--oidc-agent-claim",
    argument: "claim",
    meaning: "the claim that names a person, in place of a verified address",
  },
  oidcEmailDomains: {
    variable: "STATEBOARD_OIDC_EMAIL_DOMAINS",
    flag: "--oidc-email-domains",
    argument: "domains",
    meaning: "comma-separated domains of the addresses that may sign in",
  },
  oidcProject: {
    variable: "STATEBOARD_OIDC_PROJECT",
    flag: "--oidc-project",
    argument: "name",
    meaning: "the project that people sign in to",
  },
  oidcAdminGroup: {
    variable: "STATEBOARD_OIDC_ADMIN_GROUP",
    flag: "--oidc-admin-group",
    argument: "group",
    meaning: "the group whose members are that project's admins",
  },
  oidcGroupsClaim: {
    variable: "STATEBOARD_OIDC_GROUPS_CLAIM",
    flag: "--oidc-groups-claim",
    argument: "claim",
    meaning: "the claim that lists a person's groups",
  },
  oidcClientId: {
    variable: "STATEBOARD_OIDC_CLIENT_ID",
    flag: "--oidc-client-id",
    argument: "id",
    meaning: "the client that the inspector signs in as",
  },
  oidcClientSecret: {
    variable: "STATEBOARD_OIDC_CLIENT_SECRET",
    flag: "--oidc-client-secret",
    argument: "secret",
    meaning: "that client's secret, if it has one",
  },
  oidcSessionSeconds: {
    variable: "STATEBOARD_OIDC_SESSION_SECONDS",
    flag: "--oidc-session-seconds",
    argument: "number",
    meaning: "how long a sign-in to the inspector lasts",
  },
  embeddingsUrl: {
    variable: "STATEBOARD_EMBEDDINGS_URL",
    flag: "--embeddings-url",
    argument: "url",
    meaning: "an OpenAI-compatible base URL, to search memories by meaning",
  },
  embeddingsModel: {
    variable: "STATEBOARD_EMBEDDINGS_MODEL",
    flag: "--embeddings-model",
    argument: "name",
    meaning: "the model to ask that URL for",
    fallback: "text-embedding-3-small",
  },
  embeddingsKey: {
    variable: "STATEBOARD_EMBEDDINGS_KEY",
    flag: "--embeddings-key",
    argument: "key",
    meaning: "the API key for that URL, if it needs one",
  },
  logLevel: {
    variable: "LOG_LEVEL",
    flag: "--log-level",
    argument: "level",
    meaning: "least severe level to log",
    fallback: "info",
  },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;
export type Flags = Partial<Record<SettingName, string>>;

export const SETTING_NAMES = Object.keys(SETTINGS) as readonly SettingName[];
