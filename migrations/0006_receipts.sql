-- What a context view showed an agent: versions only, never values, so an erase has nothing to remove here.
CREATE TABLE receipts (
  workflow bigint NOT NULL REFERENCES workflows (pk) ON DELETE CASCADE,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  tokens integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  agent text NOT NULL,
  task text,
  encoding text NOT NULL,
  items text NOT NULL,
  PRIMARY KEY (workflow, id)
);
