package app_test

import (
	"errors"
	"testing"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/recall"
)

func TestAnUnnamedAgentDeclaresOnlyItsOwnTask(t *testing.T) {
	s := newShop(t)
	s.turn("another agent's", corrected)
	call := s.BeginToolCall(app.NewToolSessions(), host.Caller{})
	Equal(t, "the actor", s.Actor, app.Actor{IsAgent: true})
	declaration := history.Declaration{Strategy: history.Strategies[0]}

	_, err := call.Declare(t.Context(), declaration, nil)
	Equal(t, "declaring too soon", errors.Is(err, app.ErrNoCurrentTask), true)
	_, err = call.Explain(t.Context(), "")
	Equal(t, "explaining too soon", errors.Is(err, app.ErrNoCurrentTask), true)
	_, err = call.Progress(1)
	Equal(t, "counting too soon", errors.Is(err, app.ErrNoCurrentTask), true)

	_, err = call.Recall(t.Context(), "Add a banner to the shop")
	s.Must(err)
	task, err := call.Declare(t.Context(), declaration, []string{"banner.ts"})
	s.Must(err)
	Equal(t, "the task", task.Prompt, "Add a banner to the shop")

	first := call.SessionID()
	_, err = call.Recall(t.Context(), "Add a footer to the shop")
	s.Must(err)
	Equal(t, "the next prompt is a new session", call.SessionID() != first, true)
}

func TestARecallStartsATaskUnlessAHookHas(t *testing.T) {
	for name, test := range map[string]struct {
		hookRan, mayHaveHooks bool
		wantCalls             int
	}{
		"a hook started it":     {hookRan: true, mayHaveHooks: true, wantCalls: 5},
		"no hook is installed":  {mayHaveHooks: true},
		"the host has no hooks": {hookRan: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			call := s.BeginToolCall(app.NewToolSessions(), host.Caller{Session: "s", MayHaveHooks: test.mayHaveHooks})
			hook := recall.Session{Recaller: s.Recall(), ID: "s"}
			var err error
			if test.hookRan {
				_, _, err = hook.Prompted(t.Context(), s.Host.ReadPrompt("Add a banner to the shop"))
			} else {
				_, err = call.Recall(t.Context(), "Add a banner to the shop")
			}
			s.Must(err)
			for range 5 {
				_, err = hook.AfterCall(t.Context(), host.ToolCall{}, "")
				s.Must(err)
			}

			_, err = call.Recall(t.Context(), "Add a footer to the shop")
			s.Must(err)
			progress, err := call.Progress(0)
			s.Must(err)
			Equal(t, "the task's calls", progress.Used.Calls, test.wantCalls)
		})
	}
}

func TestNewRulesReachAnAgentWithNoHooks(t *testing.T) {
	s := newShop(t)
	s.indexOnly(cured, "a")
	s.upgrade()
	s.BeginToolCall(app.NewToolSessions(), host.Caller{}).CatchUp(t.Context())
	s.Must(s.History.Read(t.Context(), func(ix *history.Index) error {
		Equal(t, "old rules remain", ix.HasOldRules(s.Scope()), false)
		return nil
	}))
}
