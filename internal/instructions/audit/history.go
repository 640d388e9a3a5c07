package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/words"
)

// lately is how long a finding from history stands after its last evidence, so that one which is mended goes away.
const lately = 30 * 24 * time.Hour

// rejectsCommand is how programs say that a command is wrong, as opposed to the code that it checks.
var rejectsCommand = text.Pattern(`(?i)not found|no such|missing script|no rule to make|no module named|no task|` +
	`un(?:known|recognized|expected) (?:command|subcommand|flag|option|argument)|invalid (?:option|choice)|is not a \w+ command`)

// causesOfErrors reports a line that gives a command which keeps being rejected for one of its own words.
func (a Auditor) causesOfErrors(passages []passage) (findings []Finding) {
	rejected := slices.DeleteFunc(slices.Clone(a.Errors), func(s history.Signal) bool { return !rejectsCommand().MatchString(s.Text) })
	patterns := history.RecurringErrors(rejected, repeat.FewestSessions)
	for _, p := range passages {
		if tellsOfAbsence().MatchString(p.text()) {
			continue
		}
		for _, s := range p.snippets() {
			if failures := a.failuresOf(fixedWords(s.code), patterns); len(failures) > 0 {
				findings = append(findings, Finding{
					Type:     CausesError,
					Place:    a.placeIn(p, s.at),
					Sessions: len(failures),
					Detail:   fmt.Sprintf("this command failed in %d sessions: %s", len(failures), masked(failures[0].Text)),
				})
			}
		}
	}
	return findings
}

// failuresOf returns one for each session, if a written command has failed alike in enough of them, and lately.
func (a Auditor) failuresOf(written []string, patterns []history.Pattern) []history.Signal {
	if len(written) < 2 {
		return nil
	}
	for _, pattern := range patterns {
		isOther := func(s history.Signal) bool {
			return !hasInOrder(commandWords(s.Command), written) || !blames(s.Text, written)
		}
		failures := history.OnePerSession(slices.DeleteFunc(slices.Clone(pattern.Signals), isOther))
		if len(failures) >= repeat.FewestSessions && a.Now.Sub(failures[0].Time) < lately {
			return failures
		}
	}
	return nil
}

func commandWords(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()\"'`,", r) })
}

// fixedWords returns those of a written command that are not to be filled in.
func fixedWords(code string) []string {
	return slices.DeleteFunc(commandWords(code), func(word string) bool { return strings.ContainsAny(word, "<>[]{}$") })
}

func hasInOrder(all, wanted []string) bool {
	for _, word := range all {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// blames reports whether an error names an argument of the command, or says that there is no such program.
// The program's name alone is not enough, since programs begin their errors with it.
func blames(message string, written []string) bool {
	if strings.Contains(message, "command not found") {
		written = written[:1]
	} else {
		written = written[1:]
	}
	isNamed := func(word string) bool { return slices.Contains(written, strings.TrimRight(word, ":.")) }
	return slices.ContainsFunc(commandWords(message), isNamed)
}

// stillRepeated reports a rule that is written down, and that the user has had to type since.
func (a Auditor) stillRepeated(ctx context.Context, passages []passage) (findings []Finding) {
	if len(a.Repeats) == 0 {
		return nil
	}
	rules := slices.DeleteFunc(slices.Clone(passages), func(p passage) bool { return !p.isProse() || p.file.Kind == host.MemoryEntry })
	wordings := make([]repeat.Wordings, len(rules))
	for i, p := range rules {
		wordings[i] = repeat.WordingsOfParts(startsItem().ReplaceAllString(text.Line(p.text()), ""))
	}
	for _, said := range a.Repeats {
		at := slices.IndexFunc(wordings, repeat.WordingsOf(said.Text).MeetsClosely)
		if at < 0 {
			at = a.nearestIn(said, rules)
		}
		if at < 0 || said.Sessions < 2 {
			continue
		}
		p := rules[at]
		last := said.Messages[0]
		written := git.Repo{Dir: a.Root}.WhenAdded(ctx, p.file.Path, p.lines[0])
		if last.Time.Before(written) || a.Now.Sub(last.Time) > lately {
			continue
		}
		findings = append(findings, Finding{
			Type:     StillRepeated,
			Place:    a.placeIn(p, 0),
			Sessions: said.Sessions,
			Detail:   fmt.Sprintf("it is written here, yet you typed it in %d sessions: %q", said.Sessions, masked(last.Quote)),
		})
	}
	return findings
}

// nearestIn returns the rule that is most like a repeat, in the file where a model has seen it written, or -1.
func (a Auditor) nearestIn(said Repeat, rules []passage) int {
	nearest := -1
	best := 0.0
	wanted := stems(said.Text)
	for i, p := range rules {
		if a.Name(p.file.Path) != said.WrittenIn {
			continue
		}
		own := stems(p.text())
		if likeness := words.Likeness(words.Shared(wanted, own), len(wanted), len(own)); likeness > best {
			nearest = i
			best = likeness
		}
	}
	return nearest
}

func stems(s string) (all []string) {
	for _, word := range plainWords(s) {
		all = append(all, words.Stem(word))
	}
	slices.Sort(all)
	return slices.Compact(all)
}
