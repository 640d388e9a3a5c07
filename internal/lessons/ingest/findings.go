package ingest

import (
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/text"
)

const (
	quoteLength = 160
	mostPaths   = 5
)

// finding is a lesson that history gives with no writer. One with a closed status says that it no longer holds.
type finding struct {
	role lessons.Role
	page lessons.Page
	// signals are the reverts or errors that it is about, whether it cites them or not.
	signals []history.Signal
	// work is the unfinished work that it is about.
	work history.Signal
}

// findAll returns every finding that a project's history gives.
func findAll(ix *history.Index, scope history.Scope, format lessons.Format) []finding {
	return slices.Concat(
		pitfalls(ix.Signals(scope, history.Revert)),
		gotchas(ix.Signals(scope, history.Error), ix.Signals(scope, history.Fix)),
		newWorkFinder(ix, scope).findings(recentWork(ix, scope, format)),
	)
}

// newFinding returns an active finding. Empty paragraphs are left out.
func newFinding(role lessons.Role, key string, seen time.Time, title string, paragraphs ...string) finding {
	page := lessons.Page{Lesson: lessons.Lesson{
		Key:      key,
		Origin:   lessons.ByHistory,
		Status:   lessons.Active,
		LastSeen: lessons.DateOf(seen),
	}}
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	page.SetText(title, strings.Join(paragraphs, "\n\n"))
	return finding{role: role, page: page}
}

// hash changes whenever the finding's words, evidence or status do.
func (f finding) hash() string { return project.Hash(f.page.Text()) }

// first returns the start of a list, up to n items.
func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// clipped returns a text on one line, and short enough to quote.
func clipped(s string) string { return text.Clip(text.Line(s), quoteLength) }

func codeSpan(s string) string { return text.Code(clipped(s)) }

func cite(s history.Signal) lessons.Source {
	return lessons.Source{Kind: lessons.Session, Ref: s.Session, Line: s.Line}
}
