-- Projects with a Postgres schema of their own. Migrations run in those schemas too, where this table stays empty.
CREATE TABLE project_schemas (
  migrations integer NOT NULL, -- how many the schema has had, so that a server need not ask the schema
  moved boolean NOT NULL DEFAULT false, -- until then the project is here. Whoever is moving it locks this row
  project text COLLATE "C" PRIMARY KEY,
  schema text COLLATE "C" NOT NULL UNIQUE
);

-- These two keep new rows out of a project that is moving or has moved. The first move adds their triggers to the
-- shared tables, so a database with no such project pays nothing. See src/store/schemas/move.ts.
CREATE FUNCTION refuse_if_moved() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  -- Two statements, so that the second sees a move that ended just before the first.
  IF pg_try_advisory_xact_lock_shared(hashtextextended(NEW.project, TG_ARGV[0]::bigint)) THEN
    IF NOT EXISTS (SELECT FROM project_schemas WHERE project = NEW.project AND moved) THEN
      RETURN NEW;
    END IF;
  END IF;
  RAISE EXCEPTION 'the project is moving or has moved to a schema of its own'
    USING ERRCODE = 'object_not_in_prerequisite_state';
END $$;

CREATE FUNCTION skip_if_moved() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM workflows WHERE pk = NEW.workflow FOR KEY SHARE SKIP LOCKED;
  RETURN CASE WHEN FOUND THEN NEW END;
END $$;

-- A project's purges leave with it.
CREATE FUNCTION refuse_unless_moved() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM project_schemas WHERE project = OLD.project AND moved) THEN
    RAISE EXCEPTION 'purges is append-only: DELETE is not allowed' USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN OLD;
END $$;

DROP TRIGGER append_only ON purges;
CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON purges EXECUTE FUNCTION refuse_change();
CREATE TRIGGER only_move BEFORE DELETE ON purges FOR EACH ROW EXECUTE FUNCTION refuse_unless_moved();
