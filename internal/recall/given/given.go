// Package given remembers what mull has put into sessions: so that nothing is said twice, and so that its cost can be shown.
// It keeps hashes and sizes, and none of the text.
package given

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/state"
)

// Kind is a kind of text that a hook gives the model.
type Kind string

// The kinds.
const (
	Briefing Kind = "briefing"
	Nudge    Kind = "nudge"
	Recall   Kind = "recall"
	Alert    Kind = "alert"
)

// Entry is a line of the log. Project is a hash.
type Entry struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Kind    Kind      `json:"kind"`
	Chars   int       `json:"chars"`
}

// Session is what one session has been given.
type Session struct {
	paths       state.Folder
	project, id string
}

// Open touches no file.
func Open(paths state.Folder, identity, session string) Session {
	return Session{paths, project.Hash(identity), session}
}

func log(paths state.Folder) jsondoc.MonthlyLog[Entry] {
	return jsondoc.MonthlyLog[Entry](paths.GivenLog())
}

func (s Session) path() string {
	return s.paths.SessionGiven(s.id)
}

// Contents returns the test of whether the session has been given an item.
func (s Session) Contents() func(item string) bool {
	data, _ := safefile.Read(s.path(), safefile.MB)
	return func(item string) bool { return bytes.Contains(data, []byte(project.Hash(item))) }
}

// Reset is for a session whose context has been compacted.
func (s Session) Reset() { _ = os.Remove(s.path()) }

// Record notes a text, and the ids of the items in it.
func (s Session) Record(kind Kind, text string, items []string, now time.Time) error {
	err := log(s.paths).Append(now, Entry{now.UTC().Truncate(time.Millisecond), s.project, s.id, kind, utf8.RuneCountInString(text)})
	if len(items) > 0 {
		// As hashes, since a lesson's id holds the words of its title, which may have to be forgotten.
		hashes := make([]string, len(items))
		for i, item := range items {
			hashes[i] = project.Hash(item)
		}
		err = errors.Join(err, safefile.Append(s.path(), []byte(strings.Join(hashes, " "))))
	}
	return err
}

// Forget removes what is known of a session or, with none named, of a project or, with neither, of all.
func Forget(paths state.Folder, identity, session string) error {
	return log(paths).Remove(func(e Entry) bool {
		doomed := session != "" && e.Session == session || session == "" && (identity == "" || e.Project == project.Hash(identity))
		if doomed {
			Session{paths: paths, id: e.Session}.Reset()
		}
		return doomed
	})
}

// Entries returns those of a project, or of all for "", made at or after since.
func Entries(paths state.Folder, identity string, since time.Time) []Entry {
	hash := project.Hash(identity)
	return log(paths).Read(since, func(e Entry) bool { return !e.Time.Before(since) && (identity == "" || e.Project == hash) })
}

// Tokens is a rough figure, for English and code.
func Tokens(text string) int { return Entry{Chars: utf8.RuneCountInString(text)}.Tokens() }

// Tokens is the same for what was logged.
func (e Entry) Tokens() int { return (e.Chars + 3) / 4 }
