package repeat

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// inSessions puts each text in a session of its own, the last one newest.
func inSessions(texts ...string) (messages []Message) {
	for i, words := range slices.Backward(texts) {
		messages = append(messages, Message{Session: fmt.Sprint("s", i), Line: 1, Time: time.Unix(int64(i), 0), Quote: words})
	}
	return messages
}

// established has a line for each repeat: its kind, its sessions and its text.
func established(messages []Message) string {
	var lines []string
	for _, r := range Read(messages).Find() {
		if r.IsEstablished() && !r.Loose {
			lines = append(lines, fmt.Sprint(r.Kind, " ", r.Sessions, " ", r.Text))
		}
	}
	return strings.Join(lines, "\n")
}

func thrice(words string) []string { return []string{words, words, words} }

func TestWhatIsARepeat(t *testing.T) {
	for name, c := range map[string]struct {
		typed []string
		want  string
	}{
		"inside approvals and questions": {
			[]string{"yes, in a feature branch", "Sounds fine. Could you use a feature branch?", "rename the module, on a feature branch"},
			"rule 3 On a feature branch",
		},
		"asked politely":             {thrice("ok, could you please run the linter?"), "rule 3 Run the linter"},
		"in a word or two":           {slices.Concat(thrice("no emojis"), thrice("Do not push")), "rule 3 Do not push\nrule 3 No emojis"},
		"in bold":                    {[]string{"**Never push to main.**"}, "rule 1 Never push to main"},
		"under a lead":               {[]string{"From now on:\n- use pnpm for installs"}, "rule 1 From now on: use pnpm for installs"},
		"negated from afar":          {thrice("Don't, for any reason, delete the folder"), "rule 3 Don't, for any reason, delete the folder"},
		"a ban with its alternative": {thrice("Don't use floats. Keep whole cents."), "rule 3 Don't use floats. Keep whole cents"},
		"in Chinese":                 {[]string{"好的，记得更新变更日志", "修复登录错误。记得更新变更日志", "记得更新变更日志吧"}, "rule 3 记得更新变更日志吧"},
		"in Russian":                 {thrice("Да, обнови журнал изменений"), "rule 3 Обнови журнал изменений"},
		"steps that go together": {
			thrice("Rebase on main. Run the linter. Update the changelog."),
			"routine 3 Rebase on main. Run the linter. Update the changelog",
		},
		"with another ticket each time": {
			[]string{"merge #1 once CI is green", "merge #120 once CI is green", "merge #12 once CI is green"}, "rule 3 Merge #N once CI is green",
		},
		"with another path each time": {
			[]string{"follow @docs/plans/a.md in a worktree", "follow @docs/plans/b.md in a worktree", "follow @docs/plans/c.md in a worktree"},
			"rule 3 Follow … in a worktree",
		},
		"with the same path each time": {thrice("follow docs/style/go.md, see #7"), "rule 3 Follow docs/style/go.md, see #7"},
		"below an error":               {thrice("error: cannot load the object\nadd a regression test"), "rule 3 Add a regression test"},
		"stated once as lasting":       {[]string{"Fix the typo. From now on, reply in French."}, "rule 1 From now on, reply in French"},

		"in two sessions":       {[]string{"update the changelog", "update the changelog"}, ""},
		"one plain refusal":     {[]string{"No, don't touch the lockfile"}, ""},
		"a question":            {[]string{"Should we always use tabs?"}, ""},
		"go-aheads":             {slices.Concat(thrice("yes, go ahead"), thrice("looks good, continue"), thrice("commit and push")), ""},
		"a description":         {thrice("the build is slow"), ""},
		"opposites":             {[]string{"mock the database", "don't mock the database", "mock the database"}, ""},
		"only a verb in common": {[]string{"update the docs", "update the lockfile", "update the banner"}, ""},
		"only a topic in common": {
			[]string{"make the login page blue", "translate the login page", "profile the login page"}, "",
		},
		"longer go-aheads":      {slices.Concat(thrice("go ahead and implement the plan"), thrice("提交并推送"), thrice("no problem")), ""},
		"swapped":               {[]string{"use pnpm instead of npm", "use pnpm instead of npm", "use npm instead of pnpm"}, ""},
		"a complaint":           {[]string{"update the changelog", "update the changelog", "why did you update the changelog?"}, ""},
		"steps that show a bug": {[]string{"I refresh the page", "when I refresh the page", "After I refresh the page"}, ""},
		"what follows an error": {thrice("error: cannot load the object\nexit status 1"), ""},
		"dragged screenshots": {[]string{
			"/Users/ann/Desktop/Screen Shot 2026-02-15 at 5.53.59 PM.png",
			`/Users/ann/Desktop/Screen\ Shot\ 2026-02-16\ at\ 1.02.03\ PM.png`,
			"'/Users/ann/Desktop/Screen Shot 2026-02-17 at 4.10.00 PM.png' look",
		}, ""},
		"pasted output": {thrice("```\nconnection refused by remote database\n```"), ""},
	} {
		if got := established(inSessions(c.typed...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatIsOnlyLooselyAlikeComesLater(t *testing.T) {
	topic := []string{"darken the login page", "translate the login page", "profile the login page", "widen the login page"}
	found := Read(inSessions(slices.Concat(topic, thrice("run the linter"))...)).Find()
	if len(found) != 2 || found[0].Loose || !found[1].Loose || found[1].Sessions != 4 {
		t.Errorf("got %+v", found)
	}
}

func TestOneSessionCountsOnce(t *testing.T) {
	messages := inSessions(thrice("update the changelog")...)
	for i := range messages {
		messages[i].Session = "one"
		messages[i].Line = i + 1
	}
	if got := established(messages); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTheMostSessionsComeFirstAndEachQuoteIsItsSentence(t *testing.T) {
	typed := slices.Concat(thrice("update the changelog"), thrice("run the linter"), []string{"Rename the cart. Then run the linter, please."})
	found := Read(inSessions(typed...)).Find()
	if len(found) != 2 || found[0].Sessions != 4 || found[1].Text != "Update the changelog" {
		t.Fatalf("got %+v", found)
	}
	if got := found[0].Messages[0].Quote; got != "Then run the linter, please." {
		t.Errorf("the newest quote is %q", got)
	}
}
