package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
)

func bashCall(command string) jsondoc.Doc {
	return jsondoc.Empty.Set("tool_name", "Bash").Set("tool_input.command", command)
}

func (s agentSession) fail(command, output string) told {
	s.T.Helper()
	return s.send("PostToolUseFailure", bashCall(command).Set("error", "Exit code 1\n"+output))
}

func (s agentSession) read() told {
	s.T.Helper()
	return s.send("PostToolUse", jsondoc.Empty.Set("tool_name", "Read").Set("tool_input.file_path", "a.go"))
}

// goOn adds steps to the transcript, at this moment.
func (s agentSession) goOn(script string) {
	s.T.Helper()
	now := time.Now()
	session := scripted.Session{ID: scripted.IDFor(now.String()), Dir: s.Project, Start: now}
	data, err := session.Transcript(script)
	s.Must(err)
	path := s.file(scripted.Session{ID: s.id(), Dir: s.Project})
	all := s.Read(path)
	for line := range strings.Lines(strings.ReplaceAll(string(data), session.ID, s.id())) {
		all += strings.TrimSpace(string(jsondoc.Doc(line).Set("timestamp", now.UTC().Format("2006-01-02T15:04:05.000Z")))) + "\n"
	}
	s.Write(path, all)
}

// ask is a prompt that both the transcript and the hook have.
func (s agentSession) ask(words string) told {
	s.T.Helper()
	s.goOn("> " + words)
	return s.prompt(words)
}

// sameCure fixes the coupon task's error again, for a request that is unlike that task's.
const sameCure = "> Get the suite green\n$ npm test\n! " + couponError +
	"\nedit src/pricing.ts\n$ npm test\n| 12 passed\n< The rate is now loaded first, in src/pricing.ts.\n"

func withKnownFix(t *testing.T) agentSession {
	t.Helper()
	s := withCouponTask(t)
	s.Session("cure", 24*time.Hour, sameCure)
	s.Run("history", "index")
	return s
}

func TestAKnownErrorBringsItsFixOnce(t *testing.T) {
	s := withKnownFix(t)
	Equal(t, "listed", s.signals("fix").Get("#.cure").Raw, `["editing src/pricing.ts"]`)
	reply := s.fail("npm test", couponError)
	Contains(t, reply.model, "advisory", "editing src/pricing.ts", "`npm test` passed", "The rate is now loaded first", scripted.IDFor("cure")[:8])
	Contains(t, reply.user, "known fix", "tokens")
	Equal(t, "again", s.fail("npm test -- pricing", couponError), told{})

	piped := bashCall("npm test 2>&1 | tail -5").Set("tool_response.stdout", couponError+"\nTests: 1 failed, 11 passed, 12 total")
	Equal(t, "piped", s.other("piped").send("PostToolUse", piped), reply)
	Equal(t, "hidden", s.other("hidden").send("PostToolUse", piped.Set("tool_response.stdout", couponError).Set("tool_response.hiddenRunFailure", "tests")), reply)

	s = s.other("silent")
	Equal(t, "only read", s.send("PostToolUse", piped.Set("tool_input.command", "cat old.log | tail")), told{})
	Equal(t, "interrupted", s.send("PostToolUseFailure", bashCall("npm test").Set("error", couponError).Set("is_interrupt", true)), told{})
	Equal(t, "another error", s.fail("npm test", "RangeError: Maximum call stack size exceeded"), told{})
	Equal(t, "another property", s.fail("npm test", strings.Replace(couponError, "zanzibarRate", "length", 1)), told{})
}

func TestAMutedFixDoesNotHideANewerOne(t *testing.T) {
	s := withKnownFix(t)
	_, id, _ := strings.Cut(s.fail("npm test", couponError).user, "--mute ")
	s.Run("recall", "--mute", id[:8])
	Equal(t, "muted", s.other("b").fail("npm test", couponError), told{})
	for _, name := range []string{"newer", "newest"} {
		s.Session(name, time.Hour, strings.ReplaceAll(sameCure, "pricing.ts", "rates.ts"))
	}
	s.Run("history", "index")
	Contains(t, s.other("c").fail("npm test", couponError).model, "rates.ts")
}

func TestTheLoopAlertNeedsThreeLikeFailuresAndNoChange(t *testing.T) {
	t.Parallel()
	// Files are stamped by a coarser clock than the hook's.
	stamp := func(s agentSession, path string) { s.Must(os.Chtimes(s.Path(path), time.Now(), time.Now())) }
	onDisk := func(s agentSession) { stamp(s, s.Write("shop/src/cart.ts", "changed")) }
	for name, c := range map[string]struct {
		between func(agentSession)
		alerts  string
	}{
		"nothing":                   {func(agentSession) {}, "[3]"},
		"reading":                   {func(s agentSession) { s.goOn("read src/cart.ts\n$ git status") }, "[3]"},
		"an edit in the transcript": {func(s agentSession) { s.goOn("edit src/cart.ts") }, "[]"},
		"an edit in a payload":      {func(s agentSession) { s.send("PostToolUse", jsondoc.Empty.Set("tool_name", "Edit")) }, "[]"},
		"a changing command":        {func(s agentSession) { s.send("PostToolUse", bashCall("npm install")) }, "[]"},
		"an edit on disk":           {onDisk, "[]"},
		"an edit in a repository":   {func(s agentSession) { s.Git("init"); onDisk(s) }, "[]"},
		"a removed file":            {func(s agentSession) { stamp(s, "shop/src") }, "[]"},
		"another failure":           {func(s agentSession) { s.fail("npm test", "Error: no database") }, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			s, alerts := agentSession{newPast(t), "new"}, []int{}
			s.ask(couponPrompt)
			for try := 1; try <= 4; try++ {
				if reply := s.fail("npm test", fmt.Sprintf("Error: timed out after 5.%ds", try)); reply != (told{}) {
					Contains(t, reply.model, "same way three times")
					alerts = append(alerts, try)
				}
				c.between(s)
			}
			Equal(t, "alerts", fmt.Sprint(alerts), c.alerts)
		})
	}
}

func TestAFailingEditLoopsAndSubagentsDoNot(t *testing.T) {
	s := agentSession{newPast(t), "new"}
	for try := range 3 {
		s.goOn("edit src/cart.ts\n! String to replace not found in file.")
		reply := s.send("PostToolUseFailure", jsondoc.Empty.Set("tool_name", "Edit").Set("tool_input.old_string", "a").Set("error", "String to replace not found in file."))
		Equal(t, "alerted", reply.model != "", try == 2)
		Equal(t, "once each", s.other("parent").send("PostToolUseFailure", bashCall("npm test").Set("error", couponError).Set("agent_id", fmt.Sprint(try))), told{})
	}
}

func TestBudgetAlertsAndTheRecapAreOptIn(t *testing.T) {
	s := agentSession{newPast(t), "new"}
	s.Run("setup", "--yes")
	matcher := func() string {
		return gjson.Get(s.Read(".claude/settings.json"), "hooks.PostToolUse.#.[matcher]|@ugly").Raw
	}
	work := func() (said []string) {
		s.ask(couponPrompt)
		for call := 1; call <= 10; call++ {
			if reply := s.read(); reply != (told{}) {
				said = append(said, reply.user)
			}
		}
		return append(said, s.send("Stop", jsondoc.Empty).user)
	}
	s.Run("config", "set", "budget_max_calls", "4")
	Equal(t, "by default", fmt.Sprint(matcher(), work()), `[["Bash"],["Edit|Write|MultiEdit|NotebookEdit"]][]`)

	s.Run("config", "set", "budget_alerts", "true")
	Equal(t, "matcher", matcher(), "[[]]")
	Equal(t, "alerts", strings.Join(work(), "\n"), `mull: 100% of the task's budget is used (4 of 4 tool calls).
mull: 150% of the task's budget is used (6 of 4 tool calls).
mull: 200% of the task's budget is used (8 of 4 tool calls).
`)
	s.Run("config", "set", "budget_max_tokens", "1")
	s.ask(couponPrompt)
	s.goOn("< Thinking it over.")
	Contains(t, s.read().model, "200%", "of 1 output tokens")

	s.Run("config", "set", "budget_alerts", "false")
	s.Run("config", "set", "recap", "true")
	Equal(t, "matcher", matcher(), `[["Bash"],["Edit|Write|MultiEdit|NotebookEdit"]]`)
	s.ask(couponPrompt)
	s.goOn("read a.go\nedit a.go\n$ go test ./...")
	recap := s.send("Stop", jsondoc.Empty)
	Contains(t, recap.user, "3 tool calls (1 edit)")
	Equal(t, "for the model, which would reply", recap.model, "")
	Equal(t, "again", s.send("Stop", jsondoc.Empty), told{})
}

func (s agentSession) tellsStory(session string, parts ...string) {
	s.T.Helper()
	term := OpenTerminal(s.T, s.Command(binary, "history", "sessions", session), 200, 50)
	term.Wait(parts...)
	term.Exit(0)
}

func TestATaskIsExplainedTracedAndCounted(t *testing.T) {
	s := withKnownFix(t)
	Contains(t, s.printed("task", "why"), "no recommendation")
	recalled := s.preview(couponPrompt).Get("tasks.0.id").Str
	s.ask(couponPrompt)
	for range 3 {
		s.fail("npm test", couponError)
	}
	s.goOn("edit src/pricing.ts\n$ npm test")
	Contains(t, s.printed("task", "why"), couponPrompt, "Recalled task "+recalled, "Strategy test-first, about 67% likely to pass, from 1 task",
		"Next best inspect-first, untried", "too little to rely on", "of 100: relevance")
	why, sum := s.Run("task", "why", "--json"), int64(0)
	for _, part := range why.Get("parts").Map() {
		sum += part.Int()
	}
	Equal(t, "score", why.Get("score").Int(), sum)
	Contains(t, s.printed("task", "trace"), "recalled task "+recalled, "recalled fix ", "alert the same call", "edit src/pricing.ts", "outcome passed `npm test`")
	s.tellsStory(s.id(), "task "+recalled, "the same call")

	s.other("plain").ask(unrelated)
	Contains(t, s.printed("status"), "helped (spoke on) 1 of 2 tasks; 1 known fix, 1 loop alert, 0 budget alerts", "2.0 tool calls a task with it on the prompt (1 task), 0.0 without (1); observational")
	Contains(t, s.printed("stats"), "helped (spoke on) 1 of 2 tasks", "observational")
	Equal(t, "an earlier task's", s.Run("task", "why", "--json", why.Get("task").Str).Raw, why.Raw)
}

func TestADeclaredOutcomeStands(t *testing.T) {
	s := withCouponTask(t)
	Contains(t, s.printed("task", "outcome", "maybe"), "use pass, fail or unknown")
	Contains(t, s.printed("task", "outcome", "fail", "zz"), "no such task")
	Contains(t, s.printed("task", "outcome", "fail"), "Recorded fail", "The coupon discount")
	s.rebuilt(func() {
		Contains(t, s.other(time.Now().String()).prompt(couponPrompt).model, "Outcome: declared failed")
		s.tellsStory(scripted.IDFor("coupon"), "declared failed")
	})
	openBrowser(s.Home, "").Press(Tab+Tab, "✗ The coupon discount", "declared failed")

	s.Session("many", time.Hour, strings.Repeat("> "+unrelated+"\n< Done.\n", 17))
	firsts := map[string]int{}
	for _, id := range s.Run("history", "sessions", scripted.IDFor("many"), "--json").Get("@dig:tasks|@flatten|#.id").Array() {
		if firsts[id.Str[:1]]++; firsts[id.Str[:1]] == 2 {
			Contains(t, s.printed("task", "outcome", "pass", id.Str[:1]), "give more of it")
			return
		}
	}
	t.Error("no two of 17 ids begin alike")
}

func TestTheHoldoutWithholdsAndIsReported(t *testing.T) {
	s := withKnownFix(t)
	for group, share := range []string{"0.9999999", "0.0000001"} {
		s.Run("config", "set", "recall_holdout", share)
		for i := range 5 {
			session := s.other(fmt.Sprint(share, i))
			Equal(t, "given", session.ask(couponPrompt) != told{}, group == 1)
			session.goOn(strings.Repeat("read a.go\n", 4-3*group+i))
		}
		if group == 0 {
			Equal(t, "the fix", s.other(fmt.Sprint(share, 0)).fail("npm test", couponError), told{})
			Contains(t, s.printed("task", "why")+s.printed("status"), "withheld", "0 given and 5 withheld")
		}
	}
	// The calls are 1 to 5 and 4 to 8: a standard error of 1, and Student's t for 4 degrees is 2.78.
	Contains(t, s.printed("stats"), "-3.0 tool calls a task with it (95% interval -5.8 to -0.2; 5 given, 5 withheld)")
}

func TestAnotherWayToStartACheckIsAFix(t *testing.T) {
	s := withCouponTask(t)
	const missing, refused = "E   ModuleNotFoundError: No module named 'app'", "Error: connect ECONNREFUSED 127.0.0.1:5432"
	s.Session("python", time.Hour, "> Run the suite\n$ pytest\n! "+missing+"\n$ PYTHONPATH=. pytest\n| 3 passed\n< All tests pass. Now let me look at the docs.\n"+
		"$ npm test\n! "+refused+"\n$ timeout 60 npm test -- --verbose\n| 3 passed")
	s.Run("history", "index")
	Contains(t, s.fail("pytest", missing).model, "by running `PYTHONPATH=. pytest` instead of `pytest`. (session")
	Equal(t, "after a pass by luck", s.fail("npm test", refused).model, "")
}
