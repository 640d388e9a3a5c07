package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/shell"
	"mull/internal/lessons"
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
}

func find(ix *history.Index, scope history.Scope, format lessons.Format) []finding {
	return slices.Concat(pitfalls(ix.Signals(scope, history.Revert)), gotchas(ix.Signals(scope, history.Error), ix.Signals(scope, history.Fix)), openWork(ix, scope, format))
}

func newFinding(role lessons.Role, key string, seen time.Time, title string, paragraphs ...string) finding {
	f := finding{role: role}
	f.page.SetText(title, strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n"))
	f.page.Key, f.page.Origin, f.page.Status, f.page.LastSeen = key, lessons.ByHistory, lessons.Active, lessons.DateOf(seen)
	return f
}

func quote(s string) string { return text.Clip(text.Line(s), quoteLength) }
func code(s string) string  { return text.Code(quote(s)) }

func cite(s history.Signal) lessons.Source {
	return lessons.Source{Kind: lessons.Session, Ref: s.Session, Line: s.Line}
}

// pitfalls leaves out the edits that an agent discarded, of which history knows only the files.
func pitfalls(reverts []history.Signal) (findings []finding) {
	// Putting a change back marks all its reverts so far, so one that stands is the newest, even within a second.
	standing := slices.DeleteFunc(slices.Clone(reverts), func(s history.Signal) bool { return s.Restored })
	for _, s := range append(standing, slices.DeleteFunc(reverts, func(s history.Signal) bool { return !s.Restored })...) {
		if s.Commit == "" {
			continue
		}
		mistake, consequence := fmt.Sprintf("Mistake: %q was committed", quote(s.Undone)), "Consequence: it had to be reverted."
		if len(s.Files) > 0 {
			mistake += ", changing " + text.Some(s.Files, 3)
		}
		if s.Reason != "" {
			consequence = fmt.Sprintf("Consequence: it was reverted: %q", text.Clip(text.Line(s.Reason), 2*quoteLength))
		}
		f := newFinding(lessons.Pitfalls, lessons.KeyOf(lessons.RevertKey, s.Undone), s.Time, "Tried and reverted: "+quote(s.Undone),
			mistake+".", consequence, "Rule: do not make this change again without first dealing with why it was reverted.")
		f.page.Sources, f.page.Paths = []lessons.Source{{Kind: lessons.Commit, Ref: s.Commit}}, s.Files[:min(len(s.Files), mostPaths)]
		if s.Reverts != "" {
			f.page.Sources = append(f.page.Sources, lessons.Source{Kind: lessons.Commit, Ref: s.Reverts})
		}
		if s.Restored {
			f.page.Status = lessons.Resolved
		}
		// The newest revert of a change says whether it has been put back.
		if at := slices.IndexFunc(findings, func(newer finding) bool { return newer.page.Key == f.page.Key }); at < 0 {
			findings = append(findings, f)
		} else {
			findings[at].page.Absorb(lessons.Lesson{Sources: f.page.Sources})
		}
	}
	return findings
}

// gotchas are active if the error was fixed in two sessions, and temporary if it came up in two and was fixed in one.
func gotchas(errors, fixes []history.Signal) (findings []finding) {
	fixesOf := map[string][]history.Signal{}
	for _, fix := range fixes {
		for i, command := range fix.Commands {
			fix.Commands[i] = shell.Essence(command)
		}
		if len(fix.Files)+len(fix.Commands) > 0 {
			fixesOf[fix.Signature] = append(fixesOf[fix.Signature], fix)
		}
	}
	var lint []history.Pattern
	var lintFixes []history.Signal
	for _, p := range history.RecurringErrors(errors, 2) {
		own := history.OnePerSession(fixesOf[p.Lead.Signature])
		if shell.IsRoutine(p.Lead.Text) {
			// An everyday slip teaches something only if it is the very same, and so was its cure.
			own = slices.DeleteFunc(own, func(fix history.Signal) bool { return fix.Message() != p.Lead.Message() })
			if len(own) < 2 || len(commonest(own, commandsOf))+len(commonest(own, filesOf)) == 0 {
				continue
			}
		}
		if _, isLint := shell.LintRule(p.Lead.Signature); isLint && len(own) >= 2 {
			lint, lintFixes = append(lint, p), append(lintFixes, own...)
		} else if !isLint && len(own) > 0 {
			findings = append(findings, gotcha(p, own))
		}
	}
	if len(lint) > 0 {
		findings = append(findings, lintGotcha(lint, lintFixes))
	}
	return findings
}

// lintGotcha is one lesson for all the rules, which would otherwise fill the section. Its tags name them.
func lintGotcha(patterns []history.Pattern, fixes []history.Signal) finding {
	const mostNamed = 6
	var rules, examples []string
	var last time.Time
	for _, p := range patterns {
		rule, _ := shell.LintRule(p.Lead.Signature)
		example := strings.TrimSuffix(p.Lead.Message(), " ("+strings.Fields(rule + " -")[0]+")")
		if rules = append(rules, rule); len(examples) < mostNamed {
			examples = append(examples, fmt.Sprintf("- %s, in %d sessions, as in %s", rule, p.Sessions, code(example)))
		}
		if p.Signals[0].Time.After(last) {
			last = p.Signals[0].Time
		}
	}
	slices.SortStableFunc(fixes, func(a, b history.Signal) int { return b.Time.Compare(a.Time) })
	f := newFinding(lessons.Gotchas, lessons.LintKey, last, "New code here keeps failing the same lint rules",
		"Write it to pass "+code(shell.Essence(patterns[0].Lead.Command))+" the first time. Most often it trips "+text.Some(rules, mostNamed)+".", strings.Join(examples, "\n"))
	f.page.Tags, f.page.Sources = rules, citeSome(history.OnePerSession(fixes), patterns[:min(len(patterns), mostNamed)]...)
	return f
}

// citeSome also cites the errors whose words the page quotes, so that it goes when their session is forgotten.
func citeSome(fixes []history.Signal, quoted ...history.Pattern) (sources []lessons.Source) {
	const most = 5
	signals := slices.Clone(fixes[:min(len(fixes), most)])
	for _, p := range quoted {
		signals = append(signals, p.Lead)
	}
	for _, s := range history.OnePerSession(signals) {
		sources = append(sources, cite(s))
	}
	return sources
}

func commandsOf(fix history.Signal) []string { return fix.Commands }
func filesOf(fix history.Signal) []string    { return fix.Files }

// commonest returns what more than half of the fixes have.
func commonest(fixes []history.Signal, part func(history.Signal) []string) (common []string) {
	counts := map[string]int{}
	for _, fix := range fixes {
		for _, item := range part(fix) {
			if counts[item]++; counts[item] == len(fixes)/2+1 {
				common = append(common, item)
			}
		}
	}
	return common
}

func gotcha(p history.Pattern, fixes []history.Signal) finding {
	commands, files := commonest(fixes, commandsOf), commonest(fixes, filesOf)
	title, how := "Known error: "+code(p.Lead.Message()), "It was fixed in the code each time, last in "+text.Some(fixes[0].Files, 2)+"."
	if cure := describeCure(commands, files); cure != "" {
		how = "It was fixed by " + cure + "."
	} else if len(fixes[0].Files) == 0 {
		how = "It was last fixed by " + describeCure(fixes[0].Commands, nil) + "."
	}
	words := ""
	if said := cue.Explanation(fixes[0].Reply); said != "" {
		words = fmt.Sprintf("The agent's words after the last fix were %q", text.Line(said))
	}
	f := newFinding(lessons.Gotchas, lessons.KeyOf(lessons.ErrorKey, p.Lead.Signature), p.Signals[0].Time, title,
		fmt.Sprintf("It comes from %s. %s", code(shell.Essence(p.Lead.Command)), how), words)
	f.page.Sources = citeSome(fixes, p)
	if f.page.Paths = files[:min(len(files), mostPaths)]; len(fixes) < 2 {
		f.page.Status = lessons.Temporary
	}
	return f
}

func describeCure(commands, files []string) string {
	var parts, quoted []string
	for _, command := range commands {
		quoted = append(quoted, code(command))
	}
	if len(commands) > 0 {
		parts = append(parts, "running "+text.Some(quoted, 2))
	}
	if len(files) > 0 {
		parts = append(parts, "editing "+text.Some(files, 3))
	}
	return strings.Join(parts, " and ")
}

// openWork counts back from the project's last activity, so that old loose ends do not become lessons.
func openWork(ix *history.Index, scope history.Scope, format lessons.Format) (findings []finding) {
	section, _ := format.For(lessons.OpenWork)
	since := ix.LastActive(scope).AddDate(0, 0, -cmp.Or(section.RecencyDays, 90))
	sessions := ix.Sessions(scope, since)
	for _, s := range ix.Signals(scope, history.Unfinished) {
		at := slices.IndexFunc(sessions, func(session history.Session) bool { return session.ID == s.Session })
		if at < 0 {
			continue
		}
		state := strings.TrimSuffix(text.Clip(text.Line(s.Text), 2*quoteLength), ".")
		if s.Command != "" {
			state = "The session ended with " + code(shell.Essence(s.Command)) + " failing"
		}
		if len(s.Files) > 0 && !strings.Contains(state, s.Files[0]) {
			state += ", after edits to " + text.Some(s.Files, 3)
		}
		request := ""
		if headline := history.Headline(s.Request); headline != sessions[at].Title {
			request = "Last request: " + quote(headline)
		}
		f := newFinding(lessons.OpenWork, lessons.KeyOf(lessons.WorkKey, s.Session), s.Time, "Unfinished: "+quote(sessions[at].Title), state+".", request)
		f.page.Sources, f.page.Paths = []lessons.Source{cite(s)}, s.Files[:min(len(s.Files), mostPaths)]
		if branch := sessions[at].Branch; branch != "HEAD" {
			f.page.Branch = branch
		}
		if passedSince(ix, s, sessions[at].Branch, sessions[:at]) {
			f.page.Status = lessons.Resolved
		}
		findings = append(findings, f)
	}
	return findings
}

// passedSince reports whether a later session on the branch edited the same files, and then passed the check that was failing.
func passedSince(ix *history.Index, work history.Signal, branch string, later []history.Session) bool {
	if work.Command == "" {
		return false
	}
	failing := shell.Parse(work.Command).Checks
	finishes := func(task history.Task) bool {
		return task.Outcome == history.Passed && task.Ended.After(work.Time) && slices.ContainsFunc(task.Files, func(file string) bool { return slices.Contains(work.Files, file) }) &&
			history.Covered(failing, shell.Parse(task.Check).Checks)
	}
	return slices.ContainsFunc(later, func(s history.Session) bool {
		return s.Branch == branch && slices.ContainsFunc(ix.Story(s).Tasks, finishes)
	})
}
