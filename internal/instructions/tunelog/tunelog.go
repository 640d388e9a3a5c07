// Package tunelog records the runs of mull tune, with a copy of each file from before its run.
// It has hashes of the sessions behind an edit and none of their words, so forgetting need not touch it.
package tunelog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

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

// Edit is one that was applied. Replaced are the texts that it took out.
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

// Open touches no file.
func Open(paths state.Folder) Log { return Log{paths} }

func (l Log) path() string { return l.paths.TuneRuns() }

// BackupsDir holds the copies.
func (l Log) BackupsDir() string { return l.paths.TuneBackups() }

// Locked runs a change to a target, and to the log.
func (l Log) Locked(change func() error) error {
	return safefile.Locked(l.paths.TuneLock(), change)
}

// Runs returns them, oldest first.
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
	return safefile.Write(l.path(), jsondoc.Indent(append([]Run{}, runs[max(0, len(runs)-keptRuns):]...)))
}

// Rule is a text that tune wrote, followed through its later edits.
type Rule struct {
	Text, Target, Project string
	// First is the text as it was Written.
	First   string
	Written time.Time
	Edits   int
	Sources []Source
}

// Rules returns those that no later run has removed.
func Rules(runs []Run) (rules []Rule) {
	for _, run := range runs {
		for _, edit := range run.Edits {
			if run.Undone {
				break
			}
			next := Rule{Text: edit.Text, First: edit.Text, Target: run.Target, Project: run.Project, Written: run.Time, Edits: 1, Sources: edit.Sources}
			rules = slices.DeleteFunc(rules, func(earlier Rule) bool { return earlier.Target == run.Target && next.succeeds(earlier, edit) })
			if strings.ContainsFunc(next.Text, unicode.IsLetter) { // a bullet may be all that is left
				rules = append(rules, next)
			}
		}
	}
	return rules
}

// succeeds reports whether the edit changed an earlier rule, and if so takes over its past.
func (r *Rule) succeeds(earlier Rule, edit Edit) bool {
	old := strings.TrimSpace(earlier.Text)
	for _, replaced := range edit.Replaced {
		switch replaced = strings.TrimSpace(replaced); {
		case strings.Contains(replaced, old):
		case strings.Contains(old, replaced):
			r.Text = strings.Replace(old, replaced, strings.TrimSpace(edit.Text), 1)
		default:
			continue
		}
		if earlier.Written.Before(r.Written) {
			r.Written, r.First = earlier.Written, earlier.First
		}
		r.Edits, r.Sources = max(r.Edits, earlier.Edits+1), slices.Concat(earlier.Sources, r.Sources)
		return true
	}
	return false
}
