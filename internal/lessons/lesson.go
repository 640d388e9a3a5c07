// Package lessons keeps a project's lessons, each one Markdown file: privately in the state
// folder, or shared in the repository's .mull/lessons. It also makes the briefing of them.
//
// Start at Open. People edit the files by hand, so a change rewrites only the lines that it must.
package lessons

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Status says whether a lesson still holds.
type Status string

// The statuses. Only an active lesson is briefed.
const (
	Active     Status = "active"
	Temporary  Status = "temporary"
	Resolved   Status = "resolved"
	Superseded Status = "superseded"
	Abandoned  Status = "abandoned"
)

// Statuses lists the statuses in the order of a listing.
var Statuses = []Status{Active, Temporary, Resolved, Superseded, Abandoned}

// Origin is who wrote a lesson. A page that does not say was written by hand.
type Origin string

// The origins.
const (
	ByPerson  Origin = "person"
	ByImport  Origin = "import"
	ByAgent   Origin = "agent"
	ByHistory Origin = "history"
	ByModel   Origin = "model"
	// ByQuote is for a sentence of the user's own, which mull has found in history.
	ByQuote Origin = "quote"
)

func (o Origin) phrase() string {
	switch o {
	case ByImport:
		return "imported"
	case ByAgent:
		return "by an agent"
	case ByHistory:
		return "from history"
	case ByModel:
		return "by a model"
	case ByQuote:
		return "in your words"
	default:
		return "by a person"
	}
}

// Lesson is what a listing knows of a page: its frontmatter and a summary. Store.Read gives the whole text.
type Lesson struct {
	// ID is "section/slug".
	ID    string `json:"id"`
	Title string `json:"title"`
	// Summary is the first paragraph, and Fields the labelled lines, such as "Rule: …".
	Summary string  `json:"summary"`
	Fields  []Field `json:"fields,omitempty"`
	// More is set if the page says more than these.
	More   bool   `json:"more,omitempty"`
	Status Status `json:"status"`
	Origin Origin `json:"origin,omitempty"`

	Created Date `json:"created,omitempty"`
	Updated Date `json:"updated,omitempty"`
	// WrittenAt is the moment within the day Created, if that is known.
	WrittenAt time.Time `json:"written_at,omitzero"`
	// AcceptedAt is when a person put it in force, if it was not from the start.
	AcceptedAt time.Time `json:"accepted_at,omitzero"`
	// LastSeen is the date of the newest evidence, and Promoted when a person vouched for it.
	LastSeen Date `json:"last_seen,omitempty"`
	Promoted Date `json:"promoted,omitempty"`

	Tags    []string `json:"tags,omitempty"`
	Related []string `json:"related,omitempty"`
	Paths   []string `json:"paths,omitempty"`
	Sources []Source `json:"sources,omitempty"`
	// Branch, if set, is the only one on which the lesson is briefed.
	Branch string `json:"branch,omitempty"`
	// Key names the revert, error or work that history made it from.
	Key string `json:"key,omitempty"`
	// Replaces is the id of the lesson that a model has reworded in this one. That holds until this is accepted.
	Replaces string `json:"replaces,omitempty"`
	// Trigger is the moment at which it is given, if it has one. TriggerFault says why one that is written is ignored.
	Trigger      *trigger.Trigger `json:"trigger,omitempty"`
	TriggerFault string           `json:"trigger_fault,omitempty"`

	Section string `json:"section"`
	Shared  bool   `json:"shared"`
	// Everywhere is set for a private lesson that holds in all of the user's projects.
	Everywhere bool   `json:"everywhere,omitempty"`
	Path       string `json:"path"`
	// Revises is set for a private change to a shared lesson: it is the Version that was changed.
	Revises string `json:"revises,omitempty"`
	// Version is a hash of the file.
	Version string `json:"version"`
}

// Field is a labelled line of a page.
type Field struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Slug is the ID without its section.
func (l Lesson) Slug() string { return path.Base(l.ID) }

// ShortID is the random end of the id, if mull gave it one, or else the slug.
func (l Lesson) ShortID() string {
	hyphen := strings.LastIndexByte(l.ID, '-')
	end := l.ID[hyphen+1:]
	namedByMull := l.Origin != "" && l.Origin != ByImport
	if namedByMull && len(end) == randomLength {
		return end
	}
	return l.Slug()
}

// Where is "private", "shared", or "changed" for a shared lesson with a private change.
func (l Lesson) Where() string {
	switch {
	case !l.Shared:
		return "private"
	case l.Revises != "":
		return "changed"
	}
	return "shared"
}

// Facts are the lesson's particulars, for a line under its title.
func (l Lesson) Facts() []string {
	where := l.Where()
	if where == "changed" {
		where = "shared, with a private change"
	}
	facts := []string{l.Section, string(l.Status), where, l.Origin.phrase()}
	if l.Everywhere {
		facts = append(facts, "in every project")
	}
	if l.AwaitsReview() {
		facts = append(facts, "waits for your review")
	}
	if l.Replaces != "" {
		facts = append(facts, "would replace "+l.Replaces)
	}
	if l.Promoted != "" {
		facts = append(facts, "promoted")
	}
	if l.Branch != "" {
		facts = append(facts, "on "+l.Branch)
	}
	return append(facts, string(l.Evidenced()))
}

// Open reports whether the lesson has not been closed.
func (l Lesson) Open() bool { return l.Status == Active || l.Status == Temporary }

// Vouched reports whether a person wrote, imported or promoted the lesson. Such a lesson never ages out.
func (l Lesson) Vouched() bool {
	byMachine := l.Origin == ByAgent || l.Origin == ByHistory || l.Origin == ByModel
	return !byMachine || l.Promoted != ""
}

// IsRule reports whether the lesson is given as the user's own standing rule, which only they can make it.
func (l Lesson) IsRule() bool { return l.Section == ConventionsFolder || l.Everywhere }

// AwaitsReview reports whether only a person can make the lesson active, however often it recurs.
func (l Lesson) AwaitsReview() bool {
	return l.Status == Temporary && !l.Vouched() && (l.IsRule() || l.Origin == ByModel)
}

// Standing is the status, for a list that people read.
func (l Lesson) Standing() string {
	if l.AwaitsReview() {
		return "to review"
	}
	return string(l.Status)
}

// Evidenced is the date that recency counts from.
func (l Lesson) Evidenced() Date { return cmp.Or(l.LastSeen, l.Updated, l.Created) }

// InForceFrom is when the lesson was accepted, or else written. If only the day is known, it is the end of that day.
func (l Lesson) InForceFrom() time.Time {
	if !l.AcceptedAt.IsZero() {
		return l.AcceptedAt
	}
	if DateOf(l.WrittenAt) == l.Created {
		return l.WrittenAt
	}
	return cmp.Or(l.Created, l.Evidenced()).Time().AddDate(0, 0, 1)
}

// Gist is all that the lesson says in short, on one line.
func (l Lesson) Gist() string {
	parts := []string{l.Summary}
	for _, field := range l.Fields {
		parts = append(parts, field.Name+": "+field.Text)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// Sessions returns the ids of the sessions that the lesson cites.
func (l Lesson) Sessions() (ids []string) {
	for _, source := range l.Sources {
		if source.Kind == Session && !slices.Contains(ids, source.Ref) {
			ids = append(ids, source.Ref)
		}
	}
	return ids
}

// Date is YYYY-MM-DD, in local time, or "".
type Date string

// DateOf returns the day of t.
func DateOf(t time.Time) Date { return Date(t.Local().Format(time.DateOnly)) }

// Time is the start of the day.
func (d Date) Time() time.Time {
	t, _ := time.ParseInLocation(time.DateOnly, string(d), time.Local)
	return t
}

// What history makes a lesson from: a reverted commit's subject, an error's signature, or a session's id.
const (
	RevertKey = "revert"
	ErrorKey  = "error"
	WorkKey   = "work"
)

func (l Lesson) isOfRevert() bool { return strings.HasPrefix(l.Key, RevertKey) }

// LintKey is the key of the one lesson on lint rules.
const LintKey = ErrorKey + "-lint-rules"

// KeyOf names what a lesson was made from. It is the same on every machine, so that a
// teammate's lesson on the same thing is recognised.
func KeyOf(kind, what string) string { return kind + "-" + project.Hash(what) }

// ParseStatus reads one of the given statuses.
func ParseStatus(written string, allowed ...Status) (Status, error) {
	var names []string
	for _, status := range allowed {
		if strings.EqualFold(written, string(status)) {
			return status, nil
		}
		names = append(names, string(status))
	}
	err := fmt.Errorf("%q is no status here", written)
	return "", hint.Add(err, "use one of %s", text.Some(names, len(names)))
}
