package suggest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/seeds"
)

// marks are hashes by which a suggestion is known again. Those of all that has been offered are
// among the user's decisions, so that neither a rebuild nor an emptied trash brings one back.
type marks []string

func (m marks) hasAny(others []string) bool {
	return slices.ContainsFunc(others, func(mark string) bool { return slices.Contains(m, mark) })
}

func (s Suggester) readOffered() (marks, error) {
	var offered marks
	err := s.Lessons.Decisions().Read(decisions.Dismissed, &offered)
	return offered, err
}

// saveOffered relies on the caller's holding the derived lock since it read them.
func (s Suggester) saveOffered(offered marks) error {
	return s.Lessons.Decisions().Write(decisions.Dismissed, offered)
}

func mark(s history.Signal, parts ...string) string {
	return project.Hash(s.Project + "\x00" + string(s.Kind) + "\x00" + strings.Join(parts, "\x00"))
}

// correctionMarks are those by which format 1 knew a correction that it had suggested: its record, and its wording.
func correctionMarks(s history.Signal) marks {
	wording := slices.Sorted(slices.Values(cue.Terms(s.Text)))
	return marks{mark(s, fmt.Sprint(s.Key)), mark(s, wording...)}
}

func ruleMark(rule relapse.Rule) string {
	return project.Hash(rule.Project + "\x00relapse\x00" + rule.Key)
}

func signatureMark(s history.Signal) string { return mark(s, s.Signature) }

// placeMark knows a signal by where it is in its transcript, which no change of rules moves.
func placeMark(s history.Signal) string { return mark(s, "at", s.Session, strconv.Itoa(s.Line)) }

// textMark stands for a seed as mull wrote it, by which an edit shows.
func textMark(seed seeds.Seed) string { return project.Hash("text\x00" + seed.Content().Text()) }
