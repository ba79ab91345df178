-- A project's templates. A row never changes, and a workflow's record names the one that it is on.
CREATE TABLE templates (
  version bigint NOT NULL,
  created_at bigint NOT NULL,
  project text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  created_by text NOT NULL,
  spec text NOT NULL, -- JSON: a workflow's creation body
  migration text NOT NULL, -- JSON: the steps that lead from the version before
  PRIMARY KEY (project, name, version)
);
