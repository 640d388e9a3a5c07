package tunelog

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// Rule is a text that tune wrote, followed through its later edits.
type Rule struct {
	Text, Target, Project string
	// First is the text as it was at first, and Written is when that was.
	First   string
	Written time.Time
	Edits   int
	Sources []Source
}

// Rules returns the rules that the runs wrote, and that no later run has removed.
func Rules(runs []Run) (rules []Rule) {
	for _, run := range runs {
		if run.Undone {
			continue
		}
		for _, edit := range run.Edits {
			rules = afterEdit(rules, run, edit)
		}
	}
	return rules
}

// afterEdit puts an edit's rule in the place of the rules that it changed, whose past it takes over.
func afterEdit(rules []Rule, run Run, edit Edit) (after []Rule) {
	next := Rule{
		Text:    edit.Text,
		Target:  run.Target,
		Project: run.Project,
		First:   edit.Text,
		Written: run.Time,
		Edits:   1,
		Sources: edit.Sources,
	}
	for _, earlier := range rules {
		replaced, changed := edit.passageTouching(earlier)
		if !changed || earlier.Target != run.Target {
			after = append(after, earlier)
			continue
		}
		old := strings.TrimSpace(earlier.Text)
		if !strings.Contains(replaced, old) {
			// Only a part of the rule was replaced.
			next.Text = strings.Replace(old, replaced, strings.TrimSpace(edit.Text), 1)
		}
		next.inherit(earlier)
	}
	// A bullet may be all that is left.
	if strings.ContainsFunc(next.Text, unicode.IsLetter) {
		after = append(after, next)
	}
	return after
}

// passageTouching returns the first replaced passage that holds the rule, or that the rule holds.
func (e Edit) passageTouching(rule Rule) (passage string, found bool) {
	old := strings.TrimSpace(rule.Text)
	for _, replaced := range e.Replaced {
		passage = strings.TrimSpace(replaced)
		if strings.Contains(passage, old) || strings.Contains(old, passage) {
			return passage, true
		}
	}
	return "", false
}

func (r *Rule) inherit(earlier Rule) {
	if earlier.Written.Before(r.Written) {
		r.Written = earlier.Written
		r.First = earlier.First
	}
	r.Edits = max(r.Edits, earlier.Edits+1)
	r.Sources = slices.Concat(earlier.Sources, r.Sources)
}
