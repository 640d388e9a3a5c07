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

// Fix is what made an error go away before.
type Fix struct {
	// ID is the same for fixes of one error that did the same, so that muting one does not hide a newer cure.
	ID        string    `json:"id"`
	Session   string    `json:"session"`
	Time      time.Time `json:"time"`
	Signature string    `json:"-"`
	// Error is the whole diagnostic, and Check the command that then passed.
	Error    string   `json:"error"`
	Check    string   `json:"check"`
	Files    []string `json:"files,omitempty"`
	Commands []string `json:"commands,omitempty"`
	// Words are the agent's explanation.
	Words string `json:"words,omitempty"`
}

// fixIn returns a signal's fix, unless it has no error to be found by or no change to tell of.
func fixIn(signal history.Signal) (Fix, bool) {
	if signal.Signature == "" || len(signal.Files)+len(signal.Commands) == 0 {
		return Fix{}, false
	}
	fix := Fix{
		Session:   signal.Session,
		Time:      signal.Time,
		Signature: signal.Signature,
		Error:     signal.Text,
		Check:     shell.Essence(signal.Command),
		Files:     signal.Files,
		Words:     cue.Explanation(signal.Reply),
	}
	for _, command := range signal.Commands {
		fix.Commands = append(fix.Commands, shell.Essence(command))
	}
	// Muted ids are saved, so this must not change. MoveMuted follows a change of the signal,
	// but cannot follow one of shell.Essence, since it can then no longer work out the old id.
	sortedFiles := slices.Sorted(slices.Values(fix.Files))
	fix.ID = project.Hash(fmt.Sprint(signal.Signature, sortedFiles, fix.Commands))[:8]
	return fix, true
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

// latestFix returns the last fix of an error in another session than the given one.
func (s Recaller) latestFix(ctx context.Context, diagnostic, session string) (Fix, bool) {
	const mostLookedAt = 12
	message, signature := history.ErrorOf(s.Project.Root, diagnostic)
	if signature == "" {
		return Fix{}, false
	}
	fixes := s.loadFixes(ctx, signature)
	if len(fixes) == 0 {
		return Fix{}, false
	}
	// An everyday slip or a lint finding is cured where it stands,
	// so its fix is of use only for the very same message about the same file.
	_, isLint := shell.LintRule(signature)
	needsSameMessage := isLint || shell.IsRoutine(message)
	for _, fix := range fixes[:min(len(fixes), mostLookedAt)] {
		if fix.Session == session {
			continue
		}
		if !needsSameMessage || withoutLineNumbers(fix.Error) == withoutLineNumbers(message) {
			return fix, true
		}
	}
	return Fix{}, false
}

var lineNumbers = text.Pattern(`(?::\d+){1,2}|\(\d+,\d+\)`)

func withoutLineNumbers(message string) string { return lineNumbers().ReplaceAllString(message, "") }

// line tells an agent of the fix.
func (f Fix) line(now time.Time) string {
	const mostCommands = 3
	var steps []string
	for _, command := range f.Commands[:min(len(f.Commands), mostCommands)] {
		steps = append(steps, "running "+quoteCommand(command))
	}
	if len(f.Files) > 0 {
		steps = append(steps, "editing "+listFiles(f.Files))
	}
	outcome := "; then " + quoteCommand(f.Check) + " passed."
	if len(f.Files) == 0 && slices.Equal(f.Commands, []string{f.Check}) {
		outcome = " instead."
	}
	line := fmt.Sprintf("mull (advisory): this error was fixed here %s by %s%s",
		text.Ago(now.Sub(f.Time)), strings.Join(steps, " and "), outcome)
	if f.Words != "" {
		line += ` The agent said: "` + f.Words + `"`
	}
	return text.Line(fmt.Sprintf("%s (session %s, fix %s)", line, text.ShortID(f.Session), f.ID))
}

func quoteCommand(command string) string {
	const longest = 160
	return text.Code(text.Clip(text.Line(command), longest))
}

func listFiles(files []string) string {
	const most, longest = 4, 240
	return text.Clip(text.Some(files, most), longest)
}
