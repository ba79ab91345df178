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

-- A migration of all of a template's open workflows. Its row in `jobs` goes when it is done, and this one a week later.
CREATE TABLE bulk_migrations (
  version bigint NOT NULL,
  migrated bigint NOT NULL DEFAULT 0,
  refused bigint NOT NULL DEFAULT 0,
  created_at bigint NOT NULL,
  finished_at bigint,
  dry_run boolean NOT NULL,
  project text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  template text COLLATE "C" NOT NULL,
  reached text, -- JSON: the place of the last counted workflow in the index
  PRIMARY KEY (project, id)
);
CREATE INDEX bulk_migrations_finished ON bulk_migrations (finished_at);

-- What a bulk migration has to say of one workflow: that it was refused, or what else than fields it affects.
CREATE TABLE bulk_migration_notes (
  workflow bigint NOT NULL REFERENCES workflows ON DELETE CASCADE,
  project text COLLATE "C" NOT NULL,
  job text COLLATE "C" NOT NULL,
  note text NOT NULL, -- JSON; it names things and holds no value, because an erase does not reach it
  PRIMARY KEY (project, job, workflow),
  FOREIGN KEY (project, job) REFERENCES bulk_migrations ON DELETE CASCADE
);
CREATE INDEX bulk_migration_notes_workflow ON bulk_migration_notes (workflow);
