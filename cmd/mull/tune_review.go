package main

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mull/editor"
	"mull/internal/instructions/tune"
	"mull/internal/project/config"
)

// review shows each edit, and returns those that the user takes.
func review(w workspace, p *tune.Proposal, t tune.Target, takeAll bool) (taken []tune.Edit) {
	if p.Model != "" && p.Batches == 0 {
		period := t.WithDefaults(w.Config).Lookback()
		printWrapped("", "There is no evidence from "+period+", so no model was asked. --days looks further back.")
	} else if p.Model != "" {
		printWrapped("", p.Overview())
	}
	for _, skipped := range p.Skipped {
		printWrapped("Skipped ", skipped.Edit.Describe()+": "+skipped.Reason)
	}
	for at := range p.Edits {
		printEdit(p, at)
		if takeAll || w.askAboutEdit(p, at) {
			taken = append(taken, p.Edits[at])
		}
	}
	return taken
}

func printEdit(p *tune.Proposal, at int) {
	edit := p.Edits[at]
	heading := fmt.Sprintf("Edit %d of %d: %s", at+1, len(p.Edits), edit.Heading())
	fmt.Println("\n" + styled(ansi.Style{}.Bold(), heading))
	if edit.Reason != "" {
		printWrapped("", edit.Reason)
	}
	printDiff(p.Document.Diff(edit))
	for _, q := range edit.Evidence {
		printWrapped("  > ", strings.TrimSuffix(q.Quote+" ("+q.Where()+")", " ()"))
	}
}

// askAboutEdit reports whether the user takes an edit, which they may reword first.
func (w workspace) askAboutEdit(p *tune.Proposal, at int) bool {
	for {
		question := "Take it? [y/N] (e: edit it) "
		if p.Edits[at].IsReworded() {
			question = "Take it? [y/N] (e: edit it, u: undo your edit) "
		}
		var err error
		switch answerTo(question) {
		case "y", "yes":
			return true
		case "e", "edit":
			err = w.rewordEdit(p, at)
		case "u", "undo":
			err = p.Restore(at)
		default:
			return false
		}
		printEdit(p, at)
		warn(err)
	}
}

func (w workspace) rewordEdit(p *tune.Proposal, at int) error {
	command, err := editor.Find(w.Config.Get(config.Editor), p.Target)
	if err != nil {
		return err
	}
	return w.ReviseTuning(command, p, at)
}
