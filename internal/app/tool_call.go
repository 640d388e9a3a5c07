package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/recall"
)

// ErrNoCurrentTask means that the calling session has no task under way.
var ErrNoCurrentTask = errors.New("no task is under way")

// ToolSessions is what an MCP server remembers of its callers from one call to the next. Calls must take turns.
type ToolSessions struct {
	// started has the sessions whose tasks the tools start, since no hook does.
	started map[string]bool
	unnamed unnamedSession
}

// NewToolSessions returns those of a server that has had no call yet.
func NewToolSessions() *ToolSessions {
	return &ToolSessions{started: map[string]bool{}, unnamed: newUnnamedSession()}
}

// unnamedSession stands for the session of an agent that names none, and whose transcript mull so cannot read.
type unnamedSession struct {
	id string
	// told is what the agent has said of its task, beginning with the prompt. It is empty until a recall.
	told []transcript.Told
}

func newUnnamedSession() unnamedSession {
	return unnamedSession{id: strings.ToLower(rand.Text())}
}

// ToolCall is one use of an MCP tool by an agent's session. It decides which task the call is about.
type ToolCall struct {
	app      *App
	sessions *ToolSessions
	caller   host.Caller
}

// BeginToolCall makes the calling agent the App's actor.
func (a *App) BeginToolCall(sessions *ToolSessions, caller host.Caller) ToolCall {
	a.Actor = Actor{IsAgent: true, Session: caller.Session}
	return ToolCall{app: a, sessions: sessions, caller: caller}
}

// IsNamed reports whether the agent's session is known.
func (c ToolCall) IsNamed() bool { return c.caller.Session != "" }

// SessionID is the agent's own, or else the one that stands for it.
func (c ToolCall) SessionID() string { return cmp.Or(c.caller.Session, c.sessions.unnamed.id) }

func (c ToolCall) session() recall.Session {
	return recall.Session{Recaller: c.app.Recall(), ID: c.SessionID(), Transcript: c.caller.Transcript}
}

// CatchUp leaves the index as it is if another process is at work on it, or it cannot be updated.
func (c ToolCall) CatchUp(ctx context.Context) {
	const patience = 5 * time.Second
	err := c.app.CatchUpWithChanges(history.WithPatience(ctx, patience))
	c.app.Listener.Warn(err)
	c.applyNewRules(ctx)
}

// applyNewRules does a part of that work with each call, since an agent with no hooks starts no updater.
func (c ToolCall) applyNewRules(ctx context.Context) {
	const share = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, share)
	defer cancel()
	_, err := c.app.ApplyNewRules(ctx)
	if ctx.Err() == nil {
		c.app.Listener.Warn(err)
	}
}

// CatchUpToCall is for what concerns the current task. A transcript lags, so its last task may be the one before.
func (c ToolCall) CatchUpToCall(ctx context.Context) {
	c.app.Host.AwaitCall(ctx, c.caller)
	c.CatchUp(ctx)
}

// Recall returns what is recalled for a prompt. It also starts a task, unless the hooks do that.
// An error means only that the answer could not be recorded.
func (c ToolCall) Recall(ctx context.Context, prompt string) (recall.Answer, error) {
	c.CatchUp(ctx)
	if !c.IsNamed() {
		c.beginUnnamedSession(ctx, prompt)
	}
	if c.hooksStartTasks() {
		return c.session().Consult(ctx, prompt)
	}
	c.sessions.started[c.SessionID()] = true
	answer, _, err := c.session().Prompted(ctx, c.app.Host.ReadPrompt(prompt))
	return answer, err
}

// hooksStartTasks reports whether the session has a task that no tool started.
func (c ToolCall) hooksStartTasks() bool {
	return c.caller.MayHaveHooks && !c.sessions.started[c.SessionID()] && c.session().HasTask()
}

// beginUnnamedSession takes each prompt for a new session. One server may answer many chats,
// and this one need not have seen what another was given.
func (c ToolCall) beginUnnamedSession(ctx context.Context, prompt string) {
	session := newUnnamedSession()
	session.told = []transcript.Told{{
		Session: session.id,
		Dir:     c.app.Project.Root,
		Branch:  c.app.Lessons.Checkout(ctx, nil).Branch,
		Time:    c.app.Clock.Now(),
		Prompt:  prompt,
	}}
	c.sessions.unnamed = session
}

// Progress returns how much of its budget the current task has used, given the agent's own count of its calls.
func (c ToolCall) Progress(calls int) (recall.Progress, error) {
	session := c.session()
	if !session.HasTask() {
		return recall.Progress{}, ErrNoCurrentTask
	}
	return session.Progress(calls)
}

// Declare records how the current task turned out or was gone about. edited are the files that the agent names.
// It never falls back on the project's last task, as the command does, since that may be another agent's.
func (c ToolCall) Declare(ctx context.Context, d history.Declaration, edited []string) (history.Task, error) {
	if c.IsNamed() {
		c.CatchUpToCall(ctx)
	} else if err := c.indexUnnamedSession(ctx, edited); err != nil {
		return history.Task{}, err
	}
	task, err := c.app.DeclareOutcome(ctx, recall.Which{Session: c.SessionID()}, d)
	if errors.Is(err, history.ErrNoSession) || errors.Is(err, recall.ErrNoTask) {
		return history.Task{}, ErrNoCurrentTask
	}
	return task, err
}

// indexUnnamedSession puts in history what the agent has said of its task, in place of a transcript.
func (c ToolCall) indexUnnamedSession(ctx context.Context, edited []string) error {
	session := &c.sessions.unnamed
	if len(session.told) == 0 {
		return ErrNoCurrentTask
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
	return c.app.History.Tell(ctx, c.app.Scope(), session.told)
}

// Explain says why a task was given what it was. For "" that is the current task.
func (c ToolCall) Explain(ctx context.Context, task string) (recall.Why, error) {
	c.CatchUp(ctx)
	if task != "" {
		return c.app.Recall().Explain(ctx, recall.Which{Task: task})
	}
	why, err := c.app.Recall().Explain(ctx, recall.Which{Session: c.SessionID()})
	if err != nil {
		return recall.Why{}, ErrNoCurrentTask
	}
	if !c.IsNamed() {
		why.Prompt = history.Headline(c.sessions.unnamed.told[0].Prompt)
	}
	return why, nil
}
