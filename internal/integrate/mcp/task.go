package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c call) recall(ctx context.Context, args recallArgs) (string, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return "", errors.New(`"prompt" is empty`)
	}
	answer, err := c.tool.Recall(ctx, args.Prompt)
	// What was found is worth saying even if it could not be recorded.
	c.app.Listener.Warn(err)
	switch {
	case answer.Text != "":
		return answer.Text, nil
	case c.tool.IsNamed():
		return "Nothing is recalled beyond what this session has been given: " + answer.Silent + ".", nil
	}
	return "Nothing is recalled: " + answer.Silent + ".", nil
}

func (c call) checkProgress(_ context.Context, args progressArgs) (string, error) {
	progress, err := c.tool.Progress(int(args.Calls))
	if errors.Is(err, app.ErrNoCurrentTask) {
		return "No task is under way. Calling recall starts one.", nil
	}
	used, budget := progress.Used, progress.Budget
	reply := fmt.Sprintf("This task has used %d%% of its budget: %d of %d tool calls, %d of %d minutes",
		progress.Percent, used.Calls, budget.Calls, used.Minutes, budget.Minutes)
	if used.Tokens > 0 {
		reply += fmt.Sprintf(", %d of %d output tokens", used.Tokens, budget.Tokens)
	}
	reply += "."
	if progress.Repeats > 1 {
		reply += fmt.Sprintf(" One call has failed the same way %d times, with nothing changed.", progress.Repeats)
	}
	if progress.Percent >= 100 {
		reply += " Check that the approach is working; if it is not, say so and ask."
	}
	return reply, err
}

func (c call) choosePath(ctx context.Context, args pathArgs) (string, error) {
	strategy := strings.ToLower(strings.TrimSpace(args.Strategy))
	if !slices.Contains(history.Strategies, strategy) {
		err := fmt.Errorf("%q is no strategy", args.Strategy)
		return "", hint.Add(err, "use one of %s", strings.Join(history.Strategies, ", "))
	}
	return c.declare(ctx, history.Declaration{Strategy: strategy}, nil)
}

func (c call) recordOutcome(ctx context.Context, args outcomeArgs) (string, error) {
	outcome, err := recall.ParseOutcome(strings.TrimSpace(args.Outcome))
	if err != nil {
		return "", err
	}
	return c.declare(ctx, history.Declaration{Outcome: outcome}, args.Files)
}

func (c call) declare(ctx context.Context, d history.Declaration, edited []string) (string, error) {
	task, err := c.tool.Declare(ctx, d, edited)
	if errors.Is(err, app.ErrNoCurrentTask) {
		return "", errors.New("nothing was recorded, since no task is under way; recall starts one")
	}
	declared := cmp.Or(d.Strategy, string(d.Outcome))
	return fmt.Sprintf("Recorded %s for task %s: %s", declared, task.ID, history.Headline(task.Prompt)), err
}

func (c call) explain(ctx context.Context, args explainArgs) (string, error) {
	why, err := c.tool.Explain(ctx, strings.TrimSpace(args.Task))
	if errors.Is(err, app.ErrNoCurrentTask) {
		return "Nothing has been recalled in this session yet. Call recall first.", nil
	}
	if err != nil {
		return "", err
	}
	var lines []string
	for _, row := range why.Rows() {
		lines = append(lines, row[0]+": "+text.Line(row[1]))
	}
	return strings.Join(lines, "\n"), nil
}
