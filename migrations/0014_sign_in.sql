-- `signed_in` marks the token of a person's session in the inspector. Such tokens are deleted once they have expired.
ALTER TABLE tokens
  ADD COLUMN project_memory text NOT NULL DEFAULT 'write',
  ADD COLUMN signed_in boolean NOT NULL DEFAULT false;
CREATE INDEX tokens_of_sessions ON tokens (expires_at) WHERE signed_in;
