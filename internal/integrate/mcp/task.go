package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c call) recall(ctx context.Context, args recallArgs) (string, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return "", errors.New(`"prompt" is empty`)
	}
	c.catchUp(ctx)
	if c.known() == "" {
		// One server may answer many chats, and this one need not have seen what another was given.
		c.ID = newSession()
		c.server.madeUp, c.server.told = c.ID, []transcript.Told{{
			Session: c.ID, Dir: c.Project.Root, Branch: c.Lessons.Checkout(ctx, nil).Branch, Time: time.Now(), Prompt: args.Prompt,
		}}
	}
	var answer recall.Answer
	var err error
	if c.hooked {
		answer, err = c.Consult(ctx, args.Prompt)
	} else {
		c.server.started[c.ID] = true
		answer, _, err = c.Prompt(ctx, args.Prompt)
	}
	// What was found is worth saying even if it could not be recorded.
	switch warn(err); {
	case answer.Text != "":
		return answer.Text, nil
	case c.known() != "":
		return "Nothing is recalled beyond what this session has been given: " + answer.Silent + ".", nil
	}
	return "Nothing is recalled: " + answer.Silent + ".", nil
}

func (c call) checkProgress(_ context.Context, args progressArgs) (string, error) {
	if !c.HasTask() {
		return "No task is under way. Calling recall starts one.", nil
	}
	p, err := c.Progress(int(args.Calls))
	reply := fmt.Sprintf("This task has used %d%% of its budget: %d of %d tool calls, %d of %d minutes", p.Percent, p.Used.Calls, p.Budget.Calls, p.Used.Minutes, p.Budget.Minutes)
	if p.Used.Tokens > 0 {
		reply += fmt.Sprintf(", %d of %d output tokens", p.Used.Tokens, p.Budget.Tokens)
	}
	if reply += "."; p.Repeats > 1 {
		reply += fmt.Sprintf(" One call has failed the same way %d times, with nothing changed.", p.Repeats)
	}
	if p.Percent >= 100 {
		reply += " Check that the approach is working; if it is not, say so and ask."
	}
	return reply, err
}

func (c call) choosePath(ctx context.Context, args pathArgs) (string, error) {
	strategy := strings.ToLower(strings.TrimSpace(args.Strategy))
	if !slices.Contains(history.Strategies, strategy) {
		return "", hint.Add(fmt.Errorf("%q is no strategy", args.Strategy), "use one of %s", strings.Join(history.Strategies, ", "))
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

// declare never falls back on the project's last task, as the command does, since that may be another agent's.
func (c call) declare(ctx context.Context, d history.Declaration, edited []string) (string, error) {
	noTask := errors.New("nothing was recorded, since no task is under way; recall starts one")
	if c.known() != "" {
		c.catchUpToCall(ctx)
	} else if len(c.server.told) == 0 {
		return "", noTask
	} else if err := c.tell(ctx, edited); err != nil {
		return "", err
	}
	task, err := c.app.Recall().Declare(ctx, recall.Which{Session: c.ID}, d)
	if errors.Is(err, history.ErrNoSession) || errors.Is(err, recall.ErrNoTask) {
		return "", noTask
	}
	return fmt.Sprintf("Recorded %s%s for task %s: %s", d.Strategy, d.Outcome, task.ID, history.Headline(task.Prompt)), err
}

// tell puts in history the task of an agent whose transcript mull cannot read.
func (c call) tell(ctx context.Context, edited []string) error {
	if len(edited) > 0 {
		record := c.server.told[0]
		record.Time, record.Prompt, record.Edited = time.Now(), "", edited
		c.server.told = append(c.server.told, record)
	}
	return c.History.Tell(ctx, c.app.Scope(), c.server.told)
}

func (c call) explain(ctx context.Context, args explainArgs) (string, error) {
	c.catchUp(ctx)
	which := recall.Which{Task: strings.TrimSpace(args.Task)}
	if which.Task == "" {
		which.Session = c.ID
	}
	why, err := c.app.Recall().Explain(ctx, which)
	if err != nil && which.Task == "" {
		return "Nothing has been recalled in this session yet. Call recall first.", nil
	} else if err != nil {
		return "", err
	}
	if which.Task == "" && c.known() == "" {
		why.Prompt = history.Headline(c.server.told[0].Prompt)
	}
	var lines []string
	for _, row := range why.Rows() {
		lines = append(lines, row[0]+": "+text.Line(row[1]))
	}
	return strings.Join(lines, "\n"), nil
}
