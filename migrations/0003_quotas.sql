-- A project's shared rate limits. Every change locks the quota's row. `used` is the sum of its `quota_takes`.
CREATE TABLE quotas (
  window_ms bigint NOT NULL,
  blocked_until bigint NOT NULL DEFAULT 0,
  project text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  capacity numeric NOT NULL,
  used numeric NOT NULL DEFAULT 0,
  PRIMARY KEY (project, name)
) WITH (fillfactor = 70);

-- What was taken in each millisecond. A take drops the rows that have left the window.
CREATE TABLE quota_takes (
  at bigint NOT NULL,
  project text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  amount numeric NOT NULL,
  PRIMARY KEY (project, name, at),
  FOREIGN KEY (project, name) REFERENCES quotas ON DELETE CASCADE
) WITH (autovacuum_vacuum_scale_factor = 0.02);
