package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

var errNoTask = errors.New("nothing was recorded, since no task is under way; recall starts one")

func (c call) recall(ctx context.Context, args recallArgs) (string, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return "", errors.New(`"prompt" is empty`)
	}
	c.catchUp(ctx)
	if !c.isNamed() {
		c.beginUnnamedSession(ctx, args.Prompt)
	}
	answer, err := c.ask(ctx, args.Prompt)
	// What was found is worth saying even if it could not be recorded.
	c.app.Listener.Warn(err)
	switch {
	case answer.Text != "":
		return answer.Text, nil
	case c.isNamed():
		return "Nothing is recalled beyond what this session has been given: " + answer.Silent + ".", nil
	}
	return "Nothing is recalled: " + answer.Silent + ".", nil
}

// beginUnnamedSession takes each prompt for a new session. One server may answer many chats,
// and this one need not have seen what another was given.
func (c call) beginUnnamedSession(ctx context.Context, prompt string) {
	session := newUnnamedSession()
	session.told = []transcript.Told{{
		Session: session.id,
		Dir:     c.app.Project.Root,
		Branch:  c.app.Lessons.Checkout(ctx, nil).Branch,
		Time:    c.app.Clock.Now(),
		Prompt:  prompt,
	}}
	c.server.unnamed = session
}

// ask returns what is recalled for a prompt. It also starts a task, unless the hooks do that.
func (c call) ask(ctx context.Context, prompt string) (recall.Answer, error) {
	if c.hooksStartTasks() {
		return c.session().Consult(ctx, prompt)
	}
	c.server.started[c.sessionID()] = true
	answer, _, err := c.session().Prompted(ctx, c.app.Host.ReadPrompt(prompt))
	return answer, err
}

func (c call) checkProgress(_ context.Context, args progressArgs) (string, error) {
	session := c.session()
	if !session.HasTask() {
		return "No task is under way. Calling recall starts one.", nil
	}
	progress, err := session.Progress(int(args.Calls))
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

// declare never falls back on the project's last task, as the command does, since that may be another agent's.
func (c call) declare(ctx context.Context, d history.Declaration, edited []string) (string, error) {
	if c.isNamed() {
		c.catchUpToCall(ctx)
	} else if err := c.indexUnnamedSession(ctx, edited); err != nil {
		return "", err
	}
	task, err := c.app.DeclareOutcome(ctx, recall.Which{Session: c.sessionID()}, d)
	if errors.Is(err, history.ErrNoSession) || errors.Is(err, recall.ErrNoTask) {
		return "", errNoTask
	}
	declared := cmp.Or(d.Strategy, string(d.Outcome))
	return fmt.Sprintf("Recorded %s for task %s: %s", declared, task.ID, history.Headline(task.Prompt)), err
}

// indexUnnamedSession puts in history what the agent has said of its task, in place of a transcript.
func (c call) indexUnnamedSession(ctx context.Context, edited []string) error {
	session := &c.server.unnamed
	if len(session.told) == 0 {
		return errNoTask
	}
	if len(edited) > 0 {
		first := session.told[0]
		session.told = append(session.told, transcript.Told{
			Session: first.Session,
			Dir:     first.Dir,
			Branch:  first.Branch,
			Time:    c.app.Clock.Now(),
			Edited:  edited,
		})
	}
	return c.app.History.Tell(ctx, c.app.HistoryScope(false), session.told)
}

func (c call) explain(ctx context.Context, args explainArgs) (string, error) {
	c.catchUp(ctx)
	which := recall.Which{Task: strings.TrimSpace(args.Task)}
	isCurrent := which.Task == ""
	if isCurrent {
		which.Session = c.sessionID()
	}
	why, err := c.app.Recall().Explain(ctx, which)
	if err != nil && isCurrent {
		return "Nothing has been recalled in this session yet. Call recall first.", nil
	}
	if err != nil {
		return "", err
	}
	if isCurrent && !c.isNamed() {
		why.Prompt = history.Headline(c.server.unnamed.told[0].Prompt)
	}
	var lines []string
	for _, row := range why.Rows() {
		lines = append(lines, row[0]+": "+text.Line(row[1]))
	}
	return strings.Join(lines, "\n"), nil
}
