// Package tunelog records the runs of mull tune, with a copy of each file from before its run.
// It has hashes of the sessions behind an edit and none of their words, so forgetting need not touch it.
package tunelog

import (
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/text/hint"
)

// Run is one change to a file.
type Run struct {
	Time time.Time `json:"time"`
	// Target is the file's real path.
	Target  string  `json:"target"`
	Project string  `json:"project"`
	Goal    string  `json:"goal,omitempty"`
	Model   string  `json:"model,omitempty"`
	CostUSD float64 `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens int64 `json:"tokens,omitempty"`
	// Sessions and Corrections count what the model was given.
	Sessions    int    `json:"sessions"`
	Corrections int    `json:"corrections"`
	Edits       []Edit `json:"edits"`
	BytesBefore int    `json:"bytes_before"`
	BytesAfter  int    `json:"bytes_after"`
	// Left is a hash of the file as the run left it.
	Left   string `json:"left"`
	Backup string `json:"backup"`
	Commit string `json:"commit,omitempty"`
	Undone bool   `json:"undone,omitempty"`
}

// Edit is an edit that was applied. Replaced are the texts that it took out.
type Edit struct {
	Type     string   `json:"type"`
	Section  string   `json:"section,omitempty"`
	Text     string   `json:"new_text,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
	Sources  []Source `json:"sources,omitempty"`
}

// Source is a record of a session, which is named by the hash of its id.
type Source struct {
	Session string `json:"session"`
	Line    int    `json:"line"`
}

// Log is the record of all runs.
type Log struct{ paths state.Folder }

// Open returns the log. It touches no file.
func Open(paths state.Folder) Log { return Log{paths: paths} }

func (l Log) path() string { return l.paths.TuneRuns() }

// BackupsDir holds the copies of the files from before their runs.
func (l Log) BackupsDir() string { return l.paths.TuneBackups() }

// Locked runs a change to a target, and to the log.
func (l Log) Locked(change func() error) error {
	return safefile.Locked(l.paths.TuneLock(), change)
}

// Runs returns all runs, oldest first.
func (l Log) Runs() (runs []Run, err error) {
	if err := jsondoc.ReadFile(l.path(), &runs); err != nil {
		return nil, hint.Add(err, "restore or remove that file; the backups are in %s", l.BackupsDir())
	}
	return runs, nil
}

// Save replaces the runs, keeping the last thousand and the backups of the last hundred. The caller holds the lock.
func (l Log) Save(runs []Run) error {
	const keptRuns, keptBackups = 1000, 100
	for _, run := range runs[:max(0, len(runs)-keptBackups)] {
		if filepath.Dir(run.Backup) == l.BackupsDir() {
			_ = os.Remove(run.Backup)
		}
	}
	// With no runs, the file still holds a list.
	kept := append([]Run{}, runs[max(0, len(runs)-keptRuns):]...)
	return jsondoc.MaxFileSize.Write(l.path(), jsondoc.Indent(kept))
}
