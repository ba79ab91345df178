import { Refusal } from "../../kernel/refusal.js";

const RETRY_SECONDS = 5;

/** Its detail names no host, bucket or key, so any caller may see it. */
export class BucketFailure extends Refusal {
  constructor(detail: string) {
    super("unavailable", detail, { retryAfterSeconds: RETRY_SECONDS });
  }
}

/** The first whose pattern fits the error's name and message. */
const EXPLANATIONS: readonly (readonly [RegExp, cause: string, fix: string])[] = [
  [/^(NoSuchBucket|InvalidBucketName)/, "does not exist", "Create it, or correct STATEBOARD_ARTIFACT_STORE"],
  [
    /^CredentialsProviderError/,
    "needs credentials, and the server has none",
    "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the server a role",
  ],
  [
    /^(InvalidAccessKeyId|SignatureDoesNotMatch|InvalidToken|ExpiredToken)/,
    "refused the server's credentials",
    "Correct AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN",
  ],
  [
    /^AccessDenied/,
    "denied the server access",
    "Check STATEBOARD_ARTIFACT_STORE, and give the server's credentials the rights in docs/s3.md",
  ],
  [
    /Region is missing/,
    "needs a region, and the server has none",
    "Set AWS_REGION, to us-east-1 if the store has none",
  ],
  [
    /Invalid URL|not a valid URI/,
    "has an endpoint that is no URL",
    "Start AWS_ENDPOINT_URL with https:// or http://",
  ],
  [
    /^(PermanentRedirect|AuthorizationHeaderMalformed|IllegalLocationConstraint)/,
    "is not in the region that the server was given",
    "Set AWS_REGION to the bucket's region",
  ],
  [/^RequestTimeTooSkewed/, "refused the server's time", "Correct the server's clock"],
];

export function bucketFailure(error: unknown): never {
  const { name, message, code = name } = error as NodeJS.ErrnoException;
  const [, cause, fix] = EXPLANATIONS.find(([pattern]) => pattern.test(`${name} ${message}`)) ?? [
    undefined,
    "did not answer properly",
    "Try again. If it lasts, check that the store is up, and AWS_ENDPOINT_URL",
  ];
  throw new BucketFailure(`The bucket of artifacts ${cause}${code === "Error" ? "" : ` (${code})`}. ${fix}.`);
}
