package recall

import (
	"os"
	"testing"
	"time"

	"mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/claude/scripted"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
)

func TestMain(m *testing.M) { os.Exit(testkit.RunIsolated(m)) }

const (
	couponPrompt = "The coupon discount is rounded twice, so the checkout total is off by a cent"
	couponError  = "TypeError: Cannot read properties of undefined (reading 'rate')"
	couponTask   = "> " + couponPrompt + "\n$ npm test\n! " + couponError +
		"\nedit src/pricing.ts\n$ npm test\n| 12 passed\n< The rate is now loaded first.\n"
	// A command that is put right is a known fix at once.
	toolError = "bash: pytest: command not found"
	toolTask  = "> Run the suite\n$ pytest\n! " + toolError + "\n$ uv run pytest\n| 12 passed\n"
	unrelated = "Write a haiku about the weather in Lisbon for the newsletter"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// shop is a project with a Recaller, whose clock moves only when a test moves it.
type shop struct {
	testkit.Scratch
	recaller Recaller
	now      time.Time
}

// newShop takes settings as names and values in turn.
func newShop(t *testing.T, settings ...string) *shop {
	t.Helper()
	s := &shop{Scratch: testkit.NewScratch(t), now: noon}
	found, err := project.Find(s.Project)
	s.Must(err)
	configured := config.Load(s.Dirs)
	for i := 0; i < len(settings); i += 2 {
		configured = configured.With(settings[i], settings[i+1])
	}
	now := func() time.Time { return s.now }
	s.recaller = Recaller{
		Project: found,
		Config:  configured,
		Paths:   s.Dirs.Paths(),
		Host:    hosts.Default(s.Dirs),
		History: history.Open(s.Dirs, now),
		Lessons: lessons.Open(s.Dirs.Paths(), found, now),
		Clock:   now,
	}
	t.Cleanup(s.recaller.History.Close)
	return s
}

// past writes a session that began some time before noon.
func (s *shop) past(name string, ago time.Duration, script string) {
	s.T.Helper()
	s.Session(name, noon.Add(-ago), script)
}

// update brings the index and the memory up to date.
func (s *shop) update() {
	s.T.Helper()
	_, err := s.recaller.History.Update(s.T.Context(), history.Request{Scope: s.recaller.scope()})
	s.Must(err)
	s.Must(s.recaller.Update(s.T.Context()))
}

func (s *shop) memory() *Memory {
	s.T.Helper()
	m, err := s.recaller.Refresh(s.T.Context())
	s.Must(err)
	return m
}

func (s *shop) ask(session, prompt string) Answer {
	s.T.Helper()
	query := Query{Prompt: prompt, Session: scripted.IDFor(session), Now: s.now}
	return s.recaller.Ask(s.T.Context(), s.memory(), query)
}

func (s *shop) running(name string) Session {
	return Session{Recaller: s.recaller, ID: scripted.IDFor(name)}
}

func (s *shop) prompt(session, words string) Remark {
	s.T.Helper()
	_, remark, err := s.running(session).Prompted(s.T.Context(), host.Prompt{Words: words})
	s.Must(err)
	return remark
}

// call reports a tool call, a second after the last.
func (s *shop) call(session string, call host.ToolCall) Remark {
	s.T.Helper()
	s.now = s.now.Add(time.Second)
	remark, err := s.running(session).AfterCall(s.T.Context(), call, "")
	s.Must(err)
	return remark
}

func ran(command, output string) host.ToolCall {
	return host.ToolCall{
		Tool:     "shell",
		Category: transcript.Shell,
		Command:  command,
		Output:   func() string { return output },
	}
}

func failing(command, output string) host.ToolCall {
	call := ran(command, output)
	call.Failed = true
	return call
}
