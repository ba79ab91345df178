import { StartupError } from "../database/errors.js";

const LONGEST_URL = 512;

/** Checks a setting, and drops the slash at its end. It is not quoted, since a wrong one may hold a secret. */
export function bucketUrl(text: string, source: string): string {
  const url = text.replace(/\/$/, "");
  if (url.length <= LONGEST_URL && /^s3:\/\/\w[\w.-]+(\/(?!\.\.?(\/|$))[\w.=-]+)*$/.test(url)) return url;
  throw new StartupError(
    `${source} must be s3://BUCKET or s3://BUCKET/PREFIX, in at most ${LONGEST_URL} letters, digits and - . _ = /, with no quotes or spaces. ` +
      "The endpoint goes in AWS_ENDPOINT_URL, and credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
  );
}
