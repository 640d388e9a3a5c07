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

-- author says whose words a message holds, and part is the person's share of a text that is not all theirs.
ALTER TABLE messages ADD COLUMN author TEXT NOT NULL DEFAULT 'person';
ALTER TABLE messages ADD COLUMN part TEXT NOT NULL DEFAULT '';

-- The keys of the lines of longer messages, by which templates are known; see author_template.go.
CREATE TABLE message_lines (
	session INTEGER NOT NULL, message INTEGER NOT NULL, line INTEGER NOT NULL, opens INTEGER NOT NULL,
	PRIMARY KEY (session, message, line)
) WITHOUT ROWID;
CREATE INDEX message_lines_by_line ON message_lines (line, session);
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
	DELETE FROM message_lines WHERE session = old.session AND message = old.key;
END;

-- Format 1 kept no session whose prompts all came through the SDK, unless it used a tool. They are read again.
DELETE FROM sources WHERE session != 0 AND session NOT IN (SELECT key FROM sessions);

-- Every read asks which places the settings rule out; see hiding.go.
CREATE INDEX sessions_by_place ON sessions (dir, root, project);

-- Format 1 deleted by these settings unasked, so its retention period counts as confirmed; see retention.go.
UPDATE meta SET name = 'pruned to' WHERE name = 'bounds';

-- The keys of the sessions that were given to a project by clues, and not by their folders; see place_strays.go.
CREATE TABLE placed (key INTEGER PRIMARY KEY);
