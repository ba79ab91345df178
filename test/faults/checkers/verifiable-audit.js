/** The chain verifies, through the last entry that was read. */
export function* verifiableAudit({ verification }) {
  if (verification.ok !== true) yield `verification gave ${JSON.stringify(verification)}`;
}
