-- The bytes of artifacts, once per content in a project. `sha256` is null while they arrive, and once discarded.
CREATE TABLE blobs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  discarded boolean NOT NULL DEFAULT false,
  project text COLLATE "C" NOT NULL,
  sha256 text COLLATE "C",
  UNIQUE (project, sha256)
);
CREATE INDEX blobs_discarded ON blobs (id) WHERE discarded;

CREATE TABLE blob_chunks (
  blob bigint NOT NULL REFERENCES blobs (id),
  start bigint NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (blob, start)
);
ALTER TABLE blob_chunks ALTER bytes SET STORAGE EXTERNAL;

-- A hold keeps a blob that no version names yet. When one ends, the sweep looks at its blob, and only then.
CREATE TABLE blob_holds (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  blob bigint NOT NULL,
  until bigint NOT NULL
);
CREATE INDEX blob_holds_by_blob ON blob_holds (blob);
CREATE INDEX blob_holds_by_end ON blob_holds (until);

-- Each version of an artifact has a link whose entry starts with its hash. These two triggers make it a foreign key:
-- the lock keeps the sweep away until the link is visible, so no commit can name bytes that are gone. It is checked
-- at COMMIT, because a commit may store its bytes after its links.
CREATE FUNCTION require_blob() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM blobs WHERE project = NEW.project AND sha256 = left(NEW.entry, 64) FOR KEY SHARE;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'an artifact names bytes that are not stored' USING ERRCODE = 'foreign_key_violation';
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION recheck_blob() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO blob_holds (blob, until) SELECT id, 0 FROM blobs WHERE project = OLD.project AND sha256 = left(OLD.entry, 64);
  RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER require_blob AFTER INSERT ON links DEFERRABLE INITIALLY DEFERRED
  FOR EACH ROW WHEN (NEW.topic = 'artifact-content') EXECUTE FUNCTION require_blob();
CREATE TRIGGER recheck_blob AFTER DELETE ON links
  FOR EACH ROW WHEN (OLD.topic = 'artifact-content') EXECUTE FUNCTION recheck_blob();

-- For people in psql: every version of every artifact.
CREATE VIEW artifacts AS
SELECT w.project, w.id AS workflow, split_part(r.key, chr(30), 1) AS name, split_part(r.key, chr(30), 2)::bigint AS version,
  m ->> 'sha256' AS sha256, (m ->> 'size')::bigint AS size, m ->> 'contentType' AS content_type, m ->> 'producer' AS producer,
  m ->> 'task' AS task, m #>> '{validation,status}' AS validation, m -> 'staleBecause' IS NOT NULL AS stale
FROM records r JOIN workflows w ON w.pk = r.workflow CROSS JOIN LATERAL (SELECT r.meta::json AS m) parsed
WHERE r.kind = 'artifact-version';

-- An import's rows wait here, as JSON arrays, until its whole file has been checked. `workflow` is the pk that it
-- will take.
CREATE TABLE import_batches (
  workflow bigint NOT NULL,
  n integer NOT NULL,
  at bigint NOT NULL,
  target text NOT NULL,
  rows text NOT NULL,
  PRIMARY KEY (workflow, n)
);

-- Audit entries up to `through` came from a file: this server's signature on them vouches only for the import.
CREATE TABLE imports (
  workflow bigint PRIMARY KEY REFERENCES workflows (pk) ON DELETE CASCADE,
  through bigint NOT NULL,
  at bigint NOT NULL,
  agent text NOT NULL
);
