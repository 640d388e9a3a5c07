// Package given remembers what mull has put into sessions, so that nothing is said twice and its cost can be shown.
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
	"mull/internal/text"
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
	return Session{paths: paths, project: project.Hash(identity), id: session}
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

// Reset forgets what the session was given, as the session does when its context is compacted.
func (s Session) Reset() { _ = os.Remove(s.path()) }

// Record notes a text, and the ids of the items in it.
func (s Session) Record(kind Kind, text string, items []string, now time.Time) error {
	logErr := log(s.paths).Append(now, Entry{
		Time:    now.UTC().Truncate(time.Millisecond),
		Project: s.project,
		Session: s.id,
		Kind:    kind,
		Chars:   utf8.RuneCountInString(text),
	})
	if len(items) == 0 {
		return logErr
	}
	// They are hashed because a lesson's id holds the words of its title, which may have to be forgotten.
	hashes := make([]string, len(items))
	for i, item := range items {
		hashes[i] = project.Hash(item)
	}
	itemsErr := safefile.Append(s.path(), []byte(strings.Join(hashes, " ")))
	return errors.Join(logErr, itemsErr)
}

// Forget removes what is known of a session. With no session it removes a project's, and with no project all.
func Forget(paths state.Folder, identity, session string) error {
	isForgotten := ofProject(identity)
	if session != "" {
		isForgotten = func(e Entry) bool { return e.Session == session }
	}
	return log(paths).Remove(func(e Entry) bool {
		if !isForgotten(e) {
			return false
		}
		Open(paths, identity, e.Session).Reset()
		return true
	})
}

// ofProject returns the test for a project's entries. All pass it if the identity is "".
func ofProject(identity string) func(Entry) bool {
	hash := project.Hash(identity)
	return func(e Entry) bool { return identity == "" || e.Project == hash }
}

// Entries returns those of a project, or of all for "", made at or after since.
func Entries(paths state.Folder, identity string, since time.Time) []Entry {
	isWanted := ofProject(identity)
	return log(paths).Read(since, func(e Entry) bool { return isWanted(e) && !e.Time.Before(since) })
}

// Tokens estimates the tokens of the text that was logged.
func (e Entry) Tokens() int { return text.TokensIn(e.Chars) }
