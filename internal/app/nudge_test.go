package app_test

import (
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/host"
	"mull/internal/project/config"
)

// firstNudge repeats a session's turn, and returns which one brings the nudge, or 0 if none of 100 does.
func (s shop) firstNudge(turn ...host.HookEvent) int {
	for count := 1; count <= 100; count++ {
		for _, event := range turn {
			event.Session = "s"
			words, err := s.Nudge(event)
			s.Must(err)
			if words != "" {
				return count
			}
		}
	}
	return 0
}

func promptOf(kind host.PromptKind) host.HookEvent {
	return host.HookEvent{Moment: host.Prompted, Prompt: host.Prompt{Kind: kind}}
}

func TestTheNudgeWaitsForItsMoment(t *testing.T) {
	typed := promptOf(host.Typed)
	for name, test := range map[string]struct {
		mode string
		turn []host.HookEvent
		want int
	}{
		"with a prompt":        {config.NudgeQuiet, []host.HookEvent{typed}, 17},
		"turned off":           {config.NudgeOff, []host.HookEvent{typed}, 0},
		"only notifications":   {config.NudgeQuiet, []host.HookEvent{promptOf(host.Notification)}, 0},
		"nobody is there":      {config.NudgeQuiet, []host.HookEvent{{Moment: host.Prompted, Prompt: typed.Prompt, Unattended: true}}, 0},
		"while planning":       {config.NudgeQuiet, []host.HookEvent{{Moment: host.Prompted, Prompt: typed.Prompt, Planning: true}}, 0},
		"at a stop":            {config.NudgeStop, []host.HookEvent{typed, {Moment: host.Stopped, LastReply: "Done."}}, 17},
		"after a question":     {config.NudgeStop, []host.HookEvent{typed, {Moment: host.Stopped, LastReply: "Which?\n\n- A\n\n- B"}}, 0},
		"with work under way":  {config.NudgeStop, []host.HookEvent{typed, {Moment: host.Stopped, BackgroundWork: true}}, 0},
		"after a forced reply": {config.NudgeStop, []host.HookEvent{typed, {Moment: host.Stopped, ForcedReply: true}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Config = s.Config.With(config.Nudge, test.mode)
			Equal(t, "the turn", s.firstNudge(test.turn...), test.want)
			Equal(t, "there is an index", s.History.Exists(), false)
		})
	}
}

func TestTheNudgeCoolsDown(t *testing.T) {
	s := newShop(t)
	s.firstNudge(promptOf(host.Typed))
	Equal(t, "turns until the second", s.firstNudge(promptOf(host.Typed)), 40+17)
}

func TestFrictionBringsTheNudgeSoonerUnlessAForkCopiedIt(t *testing.T) {
	for name, test := range map[string]struct {
		start host.Start
		want  int
	}{
		"its own": {host.Fresh, 14},
		"copied":  {host.Forked, 17},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.NoteSessionStart(host.HookEvent{Session: "s", Start: test.start})
			typed := promptOf(host.Typed)
			typed.Transcript = s.say("rough", corrected)
			Equal(t, "the turn", s.firstNudge(typed), test.want)
		})
	}
}
