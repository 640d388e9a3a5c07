package trigger

import (
	"cmp"
	"strings"
	"testing"

	"mull/internal/files/yamldoc"
	"mull/internal/host/transcript"
)

// play runs steps that are parted by "; ", and marks each that was held with "✗". A held call does not run.
func play(t *testing.T, flags, steps string) string {
	written, err := Parse(flags)
	if err != nil {
		t.Fatal(err)
	}
	w := NewWatch(written)
	branch := "main"
	var marked []string
	for step := range strings.SplitSeq(strings.ReplaceAll(steps, "✗", ""), "; ") {
		verb, rest, _ := strings.Cut(step, " ")
		act := actFor(verb, rest)
		act.BranchIn = func(dir string) string { return cmp.Or(dir, branch) }
		switch {
		case verb == ">":
			w.Prompted(StartsTask(rest))
		case verb == "branch":
			branch = rest
		case w.Fires(act):
			step = "✗" + step
		default:
			w.Happened(act)
		}
		marked = append(marked, step)
	}
	return strings.Join(marked, "; ")
}

func actFor(verb, rest string) Act {
	call := transcript.ToolCall{Category: transcript.Shell, Command: rest, Failed: verb == "fail", Background: verb == "background"}
	switch verb {
	case "stop":
		return Stopping()
	case "edit":
		file, added, _ := strings.Cut(rest, " ")
		call = transcript.ToolCall{Category: transcript.Edit, Paths: []string{file}, Added: func() string { return added }}
	case "hidden":
		call.Output = func() string { return "FAIL test/a.test.ts\nTests: 1 failed, 3 passed" }
	case "half":
		call.Failed = true
		call.Output = func() string { return "[main 1a2b3c4] Add\nfatal: no upstream" }
	}
	act := ActOf(call, "", func(_ string, paths []string) []string { return paths })
	if verb == "subagent" {
		act.Agent = "a1"
	}
	return act
}

func TestWhenATriggerFires(t *testing.T) {
	const tests = `--command "git commit" --after-edit 'src/**' --unless-ran "npm test"`
	for flags, stories := range map[string][]string{
		tests: {
			"edit src/a; ✗$ git commit; $ git commit; edit src/a; $ git commit; > yes; $ git commit",
			"edit src/a; ✗$ git commit; > yes, go ahead; $ git commit; > Add a banner; edit src/a; ✗$ git commit",
			"edit src/a; ✗$ git commit; ✗subagent git commit; subagent git commit",
		},
		tests + " --action block": {
			"$ git commit; edit README.md; $ git commit",
			"edit src/a; ✗$ git commit; ✗$ git commit; $ npm test; edit README.md; $ git commit; $ git commit",
			"$ npm test; edit src/a; ✗$ git commit; fail npm test; ✗$ git commit; background npm test; ✗$ git commit",
			"edit src/a; hidden npm test | tail; ✗$ git commit; $ npm test && git commit; $ git commit",
			"$ npm test; $ echo x > src/a; ✗$ git commit",
			"fail echo x > src/a && npm test; ✗$ git commit; $ npm test; fail npm test; ✗$ git commit",
			"$ npm test && echo x > src/a; ✗$ git commit; ✗$ npm test && echo x > src/a && git commit; $ npm test && git commit && rm src/b",
			"edit src/a; $ npm test &; $ true || npm test; $ npm test --help; ✗$ git commit",
			"✗$ sed -i s/a/b/ src/a && git commit",
			"edit src/a; fail npm test && git commit; ✗$ git commit; half npm test && git commit && git push; $ git commit",
		},
		`--command "git commit" --unless-edited CHANGELOG.md --action ask`: {
			"edit a; ✗$ git commit; edit CHANGELOG.md; $ git commit; $ git commit --amend; edit a; ✗$ git commit",
		},
		`--command "git commit" --branch '{main,release/*}' --action block`: {
			"✗$ git commit; branch work; $ git commit; branch release/1; ✗$ git commit",
			"$ git checkout -b work && git commit; $ cd work && git commit; $ git -C work commit | cat; ✗$ git commit && git switch -c work",
			"branch work; ✗$ git switch main && git commit; $ git checkout main -- a && git commit",
		},
		`--command pytest --unless-ran "uv run pytest" --action block`: {"✗$ pytest; $ uv run pytest; edit a; ✗$ pytest"},
		`--command git --text '--no-verify\b' --action block`:          {"$ git commit; ✗$ git commit --no-verify; $ echo --no-verify"},
		`--edit '*.ts' --text 'console\.log' --action block`: {
			"edit a/b.ts x; ✗edit a/b.ts console.log(1); edit b.js console.log(1); ✗$ echo 'console.log' >> b.ts",
		},
		`--edit gen/ --action block`:                        {"✗edit a/gen/b/c; edit general; ✗$ rm gen/x; $ cat gen/x"},
		`--edit /db --unless-ran 'git pull' --action block`: {"edit a/db/x; ✗edit db/x; $ git pull; edit db/x; edit db/y"},
		`--stop --unless-ran make --action block`: {
			"stop; edit a; ✗stop; edit a; stop; > And now?; stop; > yes; edit a; ✗stop; $ make; stop; > yes; edit a; $ make; stop",
		},
	} {
		for _, story := range stories {
			if got := play(t, flags, story); got != story {
				t.Errorf("%s\n got %s\nwant %s", flags, got, story)
			}
		}
	}
}

func TestATriggerReadsBackFromEachForm(t *testing.T) {
	for _, want := range []Trigger{
		{Command: `git commit || jj describe`, AfterEdit: "*.{ts,tsx}", Text: `it's "\d+" $x \\ #: ` + "`", UnlessRan: "CI=1 make", Action: Block},
		{Stop: true, Branch: "123", UnlessEdited: "true", Action: Remind},
	} {
		node, _ := yamldoc.Parse("trigger:\n"+want.YAML(), 1)
		fromPage, pageErr := Read(node.Get("trigger"))
		fromOffer, offerErr := Parse(OfferedIn("A rule.\n\n" + want.Offer("It would have held.")))
		if fromPage != want || pageErr != nil {
			t.Errorf("from a page: %+v, %v", fromPage, pageErr)
		}
		if fromOffer != want || offerErr != nil {
			t.Errorf("from an offer: %+v, %v", fromOffer, offerErr)
		}
	}
}

func TestABrokenTriggerNamesItsFault(t *testing.T) {
	for flags, want := range map[string]string{
		"--after-edit src":            "exactly one moment",
		"--stop --edit a":             "exactly one moment",
		"--stop --text a":             "no text",
		"--command git commit":        `"commit" is no flag`,
		"--command 'a && b'":          "a program with its arguments",
		"--command":                   "needs one value",
		"--command a --command b":     "twice",
		"--edit 'a['":                 "not closed",
		"--edit ../a":                 "project's root",
		"--edit a --text '('":         "missing closing )",
		"--edit a --action allow":     "remind, ask or block",
		"--edit a --unless-run make":  `no "unless-run"`,
		"--command “make”":            "straight",
		"--edit 'a":                   "quote is not closed",
		"--edit 'a\x1b[31m'":          "one line",
		"--edit a; touch /tmp/marker": "needs quotes",
	} {
		if _, err := Parse(flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}

func TestANagIsWarnedOf(t *testing.T) {
	excusable := Trigger{UnlessRan: "make"}
	for _, c := range []struct {
		replay Replay
		nags   bool
	}{
		{Replay{Trigger: excusable, Sessions: 80, Occasions: 116, Fired: 54, FiredSessions: 31}, false},
		{Replay{Trigger: excusable, Sessions: 2, Occasions: 3, Fired: 3, FiredSessions: 2}, false},
		{Replay{Sessions: 80, Occasions: 12, Fired: 12, FiredSessions: 9}, false},
		{Replay{Trigger: excusable, Sessions: 80, Occasions: 12, Fired: 12, FiredSessions: 9}, true},
		{Replay{Sessions: 10, Occasions: 90, Fired: 30, FiredSessions: 5}, true},
		{Replay{Sessions: 10, Occasions: 90, Fired: 9, FiredSessions: 9}, true},
	} {
		if got := c.replay.Warning(); (got != "") != c.nags {
			t.Errorf("%+v: got %q", c.replay, got)
		}
	}
}
