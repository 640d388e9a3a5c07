package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/shell"
	"mull/internal/project"
	"mull/internal/text"
)

// Fix is what was done before an error went away. It is told only if it is the error's cure.
type Fix struct {
	// ID is the same for fixes of one error that did the same, so that muting one does not hide a newer cure.
	ID        string
	Signature string
	history.Attempt
	// Words are the agent's explanation, if that speaks of what was done.
	Words string `json:"words,omitempty"`
}

// fixIn returns a signal's fix, unless it has no error to be found by or no change to tell of.
func fixIn(signal history.Signal) (Fix, bool) {
	if signal.Signature == "" || len(signal.Files)+len(signal.Commands) == 0 {
		return Fix{}, false
	}
	fix := Fix{ID: fixID(signal), Signature: signal.Signature, Attempt: history.AttemptOf(signal)}
	words := cue.Explanation(signal.Reply)
	isMentioned := func(done string) bool { return strings.Contains(words, done) }
	if fix.Tellable && slices.ContainsFunc(slices.Concat(fix.Commands, fix.Files), isMentioned) {
		fix.Words = words
	}
	return fix, true
}

// fixID must not change, since muted ids are saved. MoveMuted follows a change of the signal,
// but cannot follow one of shell.Essence, since it can then no longer work out the old id.
func fixID(signal history.Signal) string {
	var commands []string
	for _, command := range signal.Commands {
		commands = append(commands, shell.Essence(command))
	}
	sortedFiles := slices.Sorted(slices.Values(signal.Files))
	return project.Hash(fmt.Sprint(signal.Signature, sortedFiles, commands))[:8]
}

// joinFixes returns the fixes of one error, newest first, given its settled ones.
func joinFixes(settled []Fix, recent recentPart, signature string) []Fix {
	replaced := recent.replaced()
	fixes := slices.DeleteFunc(settled, func(fix Fix) bool { return replaced[fix.Session] })
	for _, session := range recent.Sessions {
		for _, fix := range session.Fixes {
			if fix.Signature == signature {
				fixes = append(fixes, fix)
			}
		}
	}
	slices.SortStableFunc(fixes, func(a, b Fix) int {
		return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.Session, a.Session))
	})
	return fixes
}

// cureOf returns the fixes, from other sessions than the given one, that show an error's cure. The first is the cure.
func (s Recaller) cureOf(ctx context.Context, diagnostic, session string) (proof []Fix) {
	message, signature := history.ErrorOf(s.Project.Root, diagnostic)
	if signature == "" {
		return nil
	}
	fixes := slices.DeleteFunc(s.loadFixes(ctx, signature), func(fix Fix) bool { return fix.Session == session })
	attempts := make([]history.Attempt, len(fixes))
	for i, fix := range fixes {
		attempts[i] = fix.Attempt
	}
	for _, at := range history.CureAmong(attempts, history.Signal{Text: message, Signature: signature}) {
		proof = append(proof, fixes[at])
	}
	return proof
}

// line tells an agent of the fix.
func (f Fix) line(now time.Time) string {
	const longestCheck = 160
	line := fmt.Sprintf("mull (advisory): this error was fixed here %s by %s", text.Ago(now.Sub(f.Time)), f.Attempt)
	if f.InsteadOf == "" {
		line += "; then " + text.Code(text.Clip(text.Line(f.Check), longestCheck)) + " passed"
	}
	line += "."
	if f.Words != "" {
		line += ` The agent said: "` + f.Words + `"`
	}
	return text.Line(fmt.Sprintf("%s (session %s, fix %s)", line, text.ShortID(f.Session), f.ID))
}

func listFiles(files []string) string {
	const most, longest = 4, 240
	return text.Clip(text.Some(files, most), longest)
}
