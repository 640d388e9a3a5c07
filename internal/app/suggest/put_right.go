package suggest

import (
	"context"
	"fmt"
	"strings"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons/trigger"
	"mull/seeds"
)

// putRight offers a trigger for each command that failed, and was put right in the same way, in enough sessions.
func putRight(fixes []history.Signal) (candidates []candidate) {
	var order []shell.Correction
	groups := map[shell.Correction][]history.Signal{}
	for _, fix := range fixes {
		attempt := history.AttemptOf(fix)
		if attempt.InsteadOf == "" || !attempt.Tellable {
			continue
		}
		if correction, found := shell.CorrectionOf(attempt.InsteadOf, attempt.Commands[0]); found {
			if groups[correction] == nil {
				order = append(order, correction)
			}
			groups[correction] = append(groups[correction], fix)
		}
	}
	for _, correction := range order {
		shown := history.OnePerSession(groups[correction])
		wanted, err := triggerFor(correction)
		if err == nil && len(shown) >= fewestSessions {
			c := describeCorrection(correction, shown)
			c.marks = marks{mark(shown[0], correction.Wrong, correction.Right)}
			c.trigger = &wanted
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func triggerFor(correction shell.Correction) (trigger.Trigger, error) {
	wanted := trigger.Trigger{Command: correction.Wrong}
	if correction.Overlaps {
		wanted.UnlessRan = correction.Right
	}
	return wanted.Checked()
}

func describeCorrection(correction shell.Correction, fixes []history.Signal) candidate {
	title := "Run " + code(correction.Right) + ", not " + code(correction.Wrong)
	if strings.HasPrefix(correction.Right, "cd ") {
		title = "Run " + code(correction.Wrong) + " after " + code(correction.Right)
	}
	newest := fixes[0]
	return candidate{
		sources: sourcesOf(fixes),
		content: seeds.Content{
			Title: oneLine(title, titleLength),
			Kind:  "engineering",
			Rationale: paragraphs(
				code(newest.InsteadOf)+" failed with "+code(newest.Message())+", and "+code(newest.Commands[0])+" worked.",
				fmt.Sprintf("The agent put it right in that way in %d sessions.", len(fixes)),
				quotes(fixes, func(s history.Signal) string { return code(s.InsteadOf) }),
				"Artifact: a lesson with this trigger (Ctrl+L), which gives the right command before the wrong one runs.",
			),
		},
	}
}

// withReplay adds to a candidate's text what its trigger would have done. That reads every transcript, and so is done last.
func (s Suggester) withReplay(ctx context.Context, c candidate) candidate {
	if c.trigger == nil {
		return c
	}
	replays, err := s.Triggers.Replay(ctx, []trigger.Trigger{*c.trigger}, func(_, _ int64) {})
	if err == nil {
		c.tried = replays[0].Verdict()
	}
	return c
}
