package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/text"
)

const (
	couponPrompt = "The coupon discount is rounded twice, so the checkout total is off by a cent"
	couponError  = "TypeError: Cannot read properties of undefined (reading 'zanzibarRate')"
	couponTask   = "> " + couponPrompt + "\n$ npm test\n! " + couponError + "\nedit src/pricing.ts\n$ npm test\n| 12 passed\n< The rate is now loaded first.\n"
	unrelated    = "Write a haiku about the weather in Lisbon for the newsletter"
)

// agentSession is a running session, as the hooks see it.
type agentSession struct {
	past
	name string
}

// withCouponTask has one past task in its index, and a new session.
func withCouponTask(t *testing.T) agentSession {
	t.Helper()
	p := newPast(t)
	p.Session("coupon", 48*time.Hour, couponTask)
	p.Run("history", "index")
	return agentSession{p, "new"}
}

func (s agentSession) other(name string) agentSession { return agentSession{s.past, name} }

func (s agentSession) id() string { return scripted.IDFor(s.name) }

// told is a hook's reply.
type told struct{ model, user string }

func (s agentSession) send(event string, payload jsondoc.Doc) told {
	s.T.Helper()
	out, err := s.Hook(string(payload.Set("hook_event_name", event).Set("session_id", s.id()).Set("cwd", s.Project).
		Set("transcript_path", s.file(scripted.Session{ID: s.id(), Dir: s.Project}))))
	s.Must(err)
	return told{gjson.Get(out, "hookSpecificOutput.additionalContext").Str, gjson.Get(out, "systemMessage").Str}
}

func (s agentSession) prompt(words string) told {
	s.T.Helper()
	return s.send("UserPromptSubmit", jsondoc.Empty.Set("prompt", words))
}

func (s agentSession) preview(args ...string) gjson.Result {
	s.T.Helper()
	return s.Run(append([]string{"recall", "--json"}, args...)...)
}

func (s agentSession) printed(args ...string) string {
	s.T.Helper()
	out, _ := s.Command(binary, args...).CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestASimilarPromptRecallsThePastTaskOnce(t *testing.T) {
	s := withCouponTask(t)
	s.Session("coupon", 48*time.Hour, couponTask+"> No, don't use floats for money")
	preview := s.preview(couponPrompt)
	Equal(t, "task", preview.Get("tasks.#.[session,files]|@ugly").Raw, `[["`+scripted.IDFor("coupon")+`",["src/pricing.ts"]]]`)
	Contains(t, s.Read(s.file(scripted.Session{ID: scripted.IDFor("coupon"), Dir: s.Project})), `"uuid":`+preview.Get("tasks.0.uuid").Raw)
	s.preview("--session", s.id(), couponPrompt)
	Equal(t, "previews recorded", s.Run("status", "--json").Get("recall.tasks").Int(), 0)
	Lacks(t, s.Everything(stateDir), "/journal/", "/given/")

	reply := s.prompt(couponPrompt)
	Equal(t, "the preview", preview.Get("text").Str, reply.model)
	Contains(t, reply.model, "advisory", couponPrompt, "test-first", "src/pricing.ts", "passed `npm test`", "don't use floats", "(session "+scripted.IDFor("coupon")[:8])
	Contains(t, reply.user, "1 past task", fmt.Sprint(preview.Get("tokens").Int(), " tokens"))
	Equal(t, "again", s.prompt(couponPrompt), told{})
	Equal(t, "the preview, again", s.preview("--session", s.id(), couponPrompt).Get("text").Str, "")
	s.startSession(s.id(), "compact")
	Equal(t, "after compaction", s.prompt(couponPrompt), reply)
}

func TestWhichPromptsRecallATask(t *testing.T) {
	s := withCouponTask(t)
	s.Session("japanese", 30*time.Hour, "> 請求書の消費税計算で端数処理が間違っているので修正してください\nedit src/invoice.ts")
	s.Session("chinese", 20*time.Hour, "> 用户登录页面的验证码总是过期，请修复这个问题\nedit src/login.ts")
	s.Run("history", "index")
	for prompt, file := range map[string]string{
		"checkout totals are a cent off when a coupon is applied, looks like double rounding":  "pricing.ts",
		"fix the rounding of coupon discounts at checkout":                                     "pricing.ts",
		"<ide_opened_file>The user opened a.md in the IDE.</ide_opened_file>\n" + couponPrompt: "pricing.ts",
		"<system-reminder>It is late.</system-reminder>\n" + couponPrompt:                      "pricing.ts",
		"請求書の消費税の端数処理がまた間違っています":                                                               "invoice.ts",
		"登录页面的验证码又过期了，请修复":                                                                     "login.ts",
		"首页的图片加载太慢了，请优化":                                                                       "",
		unrelated: "", "": "", "yes, go ahead": "", "thanks!": "", "<": "",
		"Add a dark theme to the checkout page header": "",
		"/review " + couponPrompt:                      "", "/review\nsrc/pricing.ts " + couponPrompt: "",
		"<task-notification>\n<result>Done.</result>\n</task-notification>\n" + couponPrompt: "",
		`<teammate-message from="a">` + couponPrompt + "</teammate-message>":                 "",
	} {
		if reply := s.other(prompt).prompt(prompt); !strings.Contains(reply.model, file) || file == "" && reply != (told{}) {
			t.Errorf("%q should recall %q, and got %q", prompt, file, reply)
		}
	}
	Equal(t, "failures", s.Read(stateDir+"/activity/hook.log"), "")
}

func TestWorkingOnTheSameFilesIsNoReasonToRecall(t *testing.T) {
	s := withCouponTask(t)
	s.Session(s.name, time.Hour, strings.Repeat("> Let the pricing module handle gift cards and their expiry dates too\nread src/pricing.ts\nedit src/pricing.ts\n", 3))
	s.Run("history", "index")
	for _, prompt := range []string{unrelated, "now the gift cards should apply after the discount", "commit this and open a PR"} {
		Equal(t, prompt, s.prompt(prompt), told{})
	}
	Contains(t, s.prompt("gift cards should apply after the discount in pricing.ts").model, couponPrompt)
}

func TestTaskWhySaysWhyEachThingWasGiven(t *testing.T) {
	s := withCouponTask(t)
	s.Run("lesson", "add", "Round the coupon discount once")
	s.Write("shop/.mull/lessons/gotchas/pure.md", "---\npaths: [src/pricing.ts]\n---\n# Never log here\n")
	why := func(prompt string) string {
		s.other(prompt).prompt(prompt)
		return s.printed("task", "why")
	}
	Contains(t, why("fix the rounding of coupon discounts at checkout"),
		`"Round the coupon discount once", shares 3 keywords with your request.`,
		`"`+couponPrompt+`", is much like your request: they share 4 keywords.`)
	Contains(t, why("support gift cards in pricing.ts"),
		`"Never log here", is about a file that your request names.`,
		`"`+couponPrompt+`", edited src/pricing.ts, which your request names.`)
	Equal(t, "reasons in JSON", s.Run("task", "why", "--json").Get("reasons.#").Int(), 2)
	Lacks(t, s.Everything(stateDir+"/activity"), "pricing", "coupon")

	s.Run("history", "forget", "--yes", scripted.IDFor("coupon"))
	Contains(t, s.printed("task", "why"), "edited 1 file, which your request names.")
	Contains(t, why("yes, for the coupon discount at checkout too"), "No past task: the request does not stand alone.")
	Contains(t, why(unrelated), "No past task: none is plainly like the request")
}

func TestOnlyLessonsThatBearOnThePromptAreRecalled(t *testing.T) {
	s := agentSession{newPast(t), "new"}
	s.Run("lesson", "add", "Keep money amounts in whole cents")
	s.Run("lesson", "add", "Run database migrations inside a transaction")
	s.Write("shop/.mull/lessons/gotchas/pure.md", "---\npaths: [src/cart.ts]\n---\n# Never log here\n")
	s.Write("shop/.mull/lessons/gotchas/tax.md", "# 消費税は切り捨てる\n")
	const prompt = "store the refund amounts in cents"
	reply := s.prompt(prompt)
	Contains(t, reply.model+reply.user, "whole cents", "recalled 1 lesson (")
	Equal(t, "again", s.prompt(prompt), told{})
	Equal(t, "one word in common", s.prompt("which database does the newsletter use"), told{})
	Contains(t, s.prompt("tidy up cart.ts").model, "Never log here")
	Contains(t, s.prompt("消費税の計算を直して").model, "切り捨てる")

	briefed := s.other("briefed")
	s.startSession(briefed.id(), "startup")
	Equal(t, "after the briefing", briefed.prompt(prompt), told{})
	s.Run("recall", "--mute", "whole-cents")
	Equal(t, "muted", s.other("third").prompt(prompt), told{})
	Lacks(t, s.Everything(stateDir+"/decisions"), "cents")
}

func TestRecallIsShortAndKeepsNoSecret(t *testing.T) {
	s := agentSession{newPast(t), "new"}
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	for i := range 4 {
		s.Write(fmt.Sprintf("shop/.mull/lessons/gotchas/%d.md", i%3), "# Round the coupon discount once\n\n"+secret+strings.Repeat(" Mind 🌱.", 200))
		s.Session(fmt.Sprint(i), time.Duration(i+1)*time.Hour, strings.Replace(couponTask, "cent", "cent with "+secret, 1))
	}
	s.Run("history", "index")
	reply := s.prompt(couponPrompt + " with " + secret)
	Contains(t, reply.model, "Round the coupon")
	Contains(t, s.prompt(couponPrompt).model, "Past task", "[redacted]")
	Lacks(t, reply.model, secret)
	Equal(t, "it fits, in whole lines", text.UTF16Len(reply.model) <= 1400 && strings.HasSuffix(reply.model, ")"), true)
	s.fail("curl -H 'Authorization: "+secret+"' localhost", "Error: bad token "+secret)
	s.keepsNo(secret)
}

func TestRecallWithoutASoundMemory(t *testing.T) {
	s := withKnownFix(t)
	files, _ := filepath.Glob(s.Path(stateDir + "/history/derived/recall-*"))
	for _, file := range files {
		sound := s.Read(file)
		for i, damaged := range []string{"", sound[:len(sound)/2], strings.ReplaceAll(sound, "pricing.ts", "prXcing.ts")} {
			s.Write(file, damaged)
			session := s.other(fmt.Sprint(file, i))
			Contains(t, session.prompt(couponPrompt).model, "src/pricing.ts")
			Contains(t, session.fail("npm test", couponError).model, "src/pricing.ts")
		}
	}
	s.Must(safefile.Locked(s.Path(stateDir+"/history/derived.lock"), func() error {
		Contains(t, s.other("locked").prompt(couponPrompt).model, "src/pricing.ts")
		s.Write(files[0], "")
		Equal(t, "locked, and with none", s.prompt(couponPrompt), told{})
		return nil
	}))
	Equal(t, "failures", s.Read(stateDir+"/activity/hook.log"), "")
}

func TestWhatIsRuledOutIsNotRecalled(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"history forget --yes " + scripted.IDFor("coupon"), "history forget --all --yes", "config set exclude shop --yes", "config set retention_days 1 --yes", "config set exclude shop"} {
		t.Run(command, func(t *testing.T) {
			s := withCouponTask(t)
			Contains(t, s.other("before").prompt(couponPrompt).model, "pricing.ts")
			s.Run(strings.Fields(command)...)
			Equal(t, "prompt", s.prompt(couponPrompt), told{})
			Equal(t, "fix", s.fail("npm test", couponError), told{})
			Equal(t, "preview", s.preview(couponPrompt).Get("text").Str, "")
			if strings.Contains(command, "--yes") {
				s.keepsNo("zanzibar", "coupon")
				return
			}
			s.Run("config", "set", "exclude", "")
			s.Run("history", "index")
			Contains(t, s.other("after").prompt(couponPrompt).model, "pricing.ts")
		})
	}
}

func TestRecallAsOfSeesNothingLater(t *testing.T) {
	s := withCouponTask(t)
	asOf := func(ago time.Duration) gjson.Result {
		return s.preview("--as-of", time.Now().Add(-ago).Format(time.RFC3339), couponPrompt)
	}
	Equal(t, "before the task", asOf(49*time.Hour).Get("text").Str, "")
	s.Run("task", "outcome", "unknown")
	before := asOf(24 * time.Hour).Get("[text,tasks,match,similar_tasks]").Raw
	Contains(t, before, "pricing.ts")
	s.Run("task", "outcome", "fail")
	s.Session("later", time.Hour, couponTask)
	s.Run("lesson", "add", "Round the coupon discount once")
	Equal(t, "with more history since", asOf(24*time.Hour).Get("[text,tasks,match,similar_tasks]").Raw, before)
}

func TestATaskIsNovelOnceAProjectHasFive(t *testing.T) {
	s := withCouponTask(t)
	for _, area := range []string{"search", "upload", "login", "export"} {
		Equal(t, "novel too soon", s.preview(unrelated).Get("novel").Bool(), false)
		s.Session(area, time.Hour, "> Make the "+area+" page load much faster\nedit src/"+area+".ts")
	}
	Contains(t, s.printed("recall", unrelated), "Nothing would be added", "novel")
	Equal(t, "a known one", s.preview(couponPrompt).Get("[novel,budget.calls]").Raw, "[false,30]")
	s.prompt(unrelated)
	Contains(t, s.printed("task", "why"), "novel", "45 tool calls, 30 minutes")
	s.Run("config", "set", "budget_max_calls", "40")
	Equal(t, "within the user's limit", s.preview(unrelated).Get("budget.calls").Int(), 40)
}

func TestAMutedTaskGivesUpItsPlace(t *testing.T) {
	s := withCouponTask(t)
	s.Session("second", 2*time.Hour, couponTask)
	s.Session("third", time.Hour, couponTask)
	best := s.preview(couponPrompt).Get("tasks.0.id").Str
	s.Run("recall", "--mute", best)
	s.rebuilt(func() {
		answer := s.preview(couponPrompt)
		Equal(t, "tasks, and those that advise", answer.Get("[tasks.#,similar_tasks]").Raw, "[2,2]")
		Lacks(t, answer.Raw, best)
	})
	s.Run("recall", "--unmute", best)
	Contains(t, s.prompt(couponPrompt).model, best)
	Contains(t, s.printed("recall", "--mute", "nothing"), "no task, fix or lesson")
}

func TestRecallCanBeLimitedInOneProject(t *testing.T) {
	s := withKnownFix(t)
	s.Run("lesson", "add", "Round the coupon discount once")
	s.Run("config", "set", "recall", "lessons", "--project", ".")
	Contains(t, s.printed("config", "set", "recall", "all"), "this project has its own")
	Contains(t, s.prompt(couponPrompt).user, "recalled 1 lesson (")
	Contains(t, s.fail("npm test", couponError).model, "pricing.ts")
	s.Run("config", "set", "recall", "off", "--project", ".")
	Equal(t, "prompt", s.other("off").prompt(couponPrompt), told{})
	Equal(t, "fix", s.other("off").fail("npm test", couponError), told{})
	Contains(t, s.printed("status"), "Recall off")
	Equal(t, "elsewhere", s.Run("status", "--json", "--project", s.Path("tmp")).Get("recall.mode").Str, "all")
	Contains(t, s.printed("config", "set", "recap", "true", "--project", "."), "every project")
}

func TestEverydayShapesOfATaskAreRecalled(t *testing.T) {
	s := withCouponTask(t)
	const approved, chore = "Migrate the session storage from cookies to redis", "Regenerate the currency table from the bank's feed"
	s.Session("approved", time.Hour, "> "+approved+"\n< Here is a plan. Shall I?\n> yes go ahead\nedit src/session.ts\n$ npm test\n| 3 passed")
	s.Session("corrected", time.Hour, "> Show the VAT on each invoice line\nedit src/invoice.ts\n< Done.\n> No, don't use floats for money in there\nedit src/invoice.ts\n$ npm test\n| 3 passed")
	for i := range 12 {
		s.Session(fmt.Sprint("chore", i), time.Hour, "> "+chore+"\nedit src/rates.ts")
	}
	Contains(t, s.preview(approved).Get("text").Str, "editing src/session.ts. Outcome: passed")
	Contains(t, s.preview(chore).Get("text").Str, "editing src/rates.ts")
	named := s.preview("add a discount column in src/invoice.ts")
	Contains(t, named.Get("text").Str, "Show the VAT", "Outcome: after the correction, passed `npm test`")
	Equal(t, "times that the correction is quoted", strings.Count(named.Get("text").Str, "floats"), 1)

	s.Run("lesson", "add", "Never call Stripe from tests")
	s.Run("lesson", "add", "Use Decimal for money, never float")
	for prompt, want := range map[string]string{"add tests for the CSV export": "[]", "add a money field for the shipping cost": `["Use Decimal for money, never float"]`} {
		Equal(t, prompt, s.preview(prompt).Get("lessons.#.title|@ugly").Raw, want)
	}
}
