-- The keys of the sessions that were given to a project by clues, and not by their folders; see place_strays.go.
CREATE TABLE placed (key INTEGER PRIMARY KEY);
