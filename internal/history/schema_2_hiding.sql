-- Every read asks which places the settings rule out; see hiding.go.
CREATE INDEX sessions_by_place ON sessions (dir, root, project);

-- Format 1 deleted by these settings unasked, so its retention period counts as confirmed; see retention.go.
UPDATE meta SET name = 'pruned to' WHERE name = 'bounds';
