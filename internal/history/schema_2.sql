-- The origin tells this index from every other, and from one that is rebuilt in its place.
INSERT INTO meta VALUES ('origin', lower(hex(randomblob(8))));

-- The last revision in which each thing changed; see changes.go. project is the key of
-- the project's identity, so that a row can outlast a project that is forgotten.
CREATE TABLE changes (
	project INTEGER NOT NULL, subject TEXT NOT NULL, name TEXT NOT NULL, revision INTEGER NOT NULL,
	PRIMARY KEY (project, subject, name)
) WITHOUT ROWID;
CREATE INDEX changes_in_order ON changes (project, revision);
CREATE TABLE revisions (project INTEGER PRIMARY KEY, revision INTEGER NOT NULL);

-- rules is the version of the oldest rules that judged any part of the row; see rules.go.
ALTER TABLE sessions ADD COLUMN rules INTEGER NOT NULL DEFAULT 1;
ALTER TABLE commits ADD COLUMN rules INTEGER NOT NULL DEFAULT 1;
CREATE INDEX sessions_by_rules ON sessions (rules, project);
CREATE INDEX commits_by_rules ON commits (rules, project);

-- What a session's rows have added up to so far, so that a turn adds only its own; see course.go.
CREATE TABLE courses (session INTEGER PRIMARY KEY, course TEXT NOT NULL);

CREATE INDEX sessions_in_order ON sessions (project, ended);
CREATE INDEX signals_in_order ON signals (kind, project, time);
DROP INDEX signals_of_session;
CREATE INDEX signals_of_session ON signals (session, kind, time);
-- A full update reads every stamp, and need not go through the large states to do so.
CREATE INDEX sources_stamps ON sources (project, stamp);
