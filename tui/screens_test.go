package tui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"mull/expand"
	"mull/internal/app/demo"
	"mull/internal/app/relapse"
	"mull/internal/app/stats"
	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/claude/scripted"
	"mull/internal/instructions/tune"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/seeds"
)

var testTime = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// demoModel is the browser on the demo project, with extra seeds whose every text is one of texts.
func demoModel(t *testing.T, icons string, texts ...string) *model {
	t.Helper()
	dir := project.RealPath(t.TempDir())
	dirs := config.Dirs{Home: dir, Claude: dir + "/.claude", Store: dir + "/store", Config: dir + "/config", State: dir + "/state"}
	prompt, root := dir+"/claude-prompt-1.md", dir+"/shop"
	err := errors.Join(demo.Create(root, dirs, testTime), safefile.Write(prompt, []byte(strings.Join(texts, " ")+demo.Draft)))
	for i, s := range texts {
		id, file := fmt.Sprintf("seed-%d-x", testTime.UnixMilli()-int64(i)), fmt.Sprintf("odd%d.ts", i)
		seed := jsondoc.Empty.Set("id", id).Set("title", s).Set("rationale", s+"\n\n```"+s+"\n"+s+"\n```").Set("kind", s).Set("options_hint", s).
			Set("anchors", []seeds.Anchor{{Path: s}, {Path: file}}).Set("expansions", []seeds.Expansion{{Conclusion: s}}).Set("project_hash", project.Hash(root))
		err = errors.Join(err, safefile.Write(filepath.Join(dirs.Store, "seeds/s", id+".json"), []byte(seed)), safefile.Write(filepath.Join(root, file), []byte(s)))
		err = errors.Join(err, safefile.Write(filepath.Join(root, ".mull/lessons", fmt.Sprintf("\x1b[41m%d/%d.md", i, i)), fmt.Appendf(nil,
			"---\nbranch: %q\ntags: [%[1]q]\npaths: [%[1]q]\nsources: [%[1]q]\n---\n# %[1]s\n\n%[1]s", s)))
		line := strings.ReplaceAll(s, "\n", `\n`)
		script := strings.ReplaceAll("branch X\n> X\nedit X\nreject X\n$ npm test X\n! Error: X\nedit a.ts\n$ npm test X\n< X\ntodo X", "X", line)
		err = errors.Join(err, scripted.Session{ID: scripted.IDFor(s), Dir: root, Start: testTime.Add(-time.Hour)}.Write(dirs.Claude, script))
	}
	found, findErr := project.Find(root)
	store := seeds.Open(dirs.Store, dirs.State)
	m, modelErr := newModel(t.Context(), Options{
		Dirs: dirs, Config: config.Load(dirs).With(config.Icons, icons), Project: found, Store: store, Scope: store.Scope(found, ""), PromptFile: prompt,
		History: history.Open(dirs, nil),
	}, nil, clock.At(testTime))
	if err := errors.Join(err, findErr, modelErr); err != nil {
		t.Fatal(err)
	}
	m.seeds.glance()
	return m
}

// frame draws the model at a size, with its preview rendered.
func frame(m *model, width, height int) string {
	m.resize(width, height)
	if render := m.arrange(); render != nil {
		m.route(render())
	}
	return m.View().Content
}

// settle runs a command, and all that follow from it.
func settle(m *model, cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, each := range msg {
			settle(m, each)
		}
	default:
		settle(m, m.route(msg))
	}
}

func TestMain(m *testing.M) {
	time.Local = time.UTC
	for _, name := range []string{"CODEX_HOME", "PI_CODING_AGENT_DIR"} {
		_ = os.Unsetenv(name)
	}
	m.Run()
}

func plain(frame string) string {
	return regexp.MustCompile(`(?m) +$`).ReplaceAllString(ansi.Strip(frame), "") + "\n"
}

func showWaitingPlan(m *model) {
	seed, _ := m.app.Seeds.Get(demo.PlannedSeed)
	m.route(m.openPlan(&seed.Entry)())
}

// showStats adds six weeks in which a correction thins out, and a lesson that has not quite stopped it.
func showStats(m *model) {
	for day := 1; day <= 42; day++ {
		script := "> Add a total\nedit src/cart.ts\n$ npm test\n< Done."
		if day > 24 || day%8 == 0 {
			script += "\n> No, use pnpm instead of npm"
		}
		_ = scripted.Session{ID: scripted.IDFor(fmt.Sprint(day)), Dir: m.app.Project.Root, Start: testTime.AddDate(0, 0, -day)}.Write(m.app.Dirs.Claude, script)
	}
	_ = safefile.Write(filepath.Join(m.app.Project.Root, ".mull/lessons/gotchas/pnpm.md"), []byte("---\ncreated: 2026-02-06\n---\n# Use pnpm instead of npm\n"))
	settle(m, m.history.enter())
	settle(m, m.showTab(m.stats))
}

func TestGolden(t *testing.T) {
	for _, c := range []struct {
		name, icons   string
		width, height int
		prepare       func(*model)
	}{
		{"wide", "emoji", 120, 24, func(*model) {}},
		{"stacked", "emoji", 80, 24, func(m *model) { m.seeds.move(1) }},
		{"tiny_ascii_with_warnings", "ascii", 40, 12, func(m *model) {
			m.conversation = host.Session{Status: host.Working}
			m.app.Config = m.app.Config.With(config.SkipPermissions, "true")
		}},
		{"review", "emoji", 80, 26, showWaitingPlan},
		{"history", "emoji", 120, 26, func(m *model) { settle(m, m.showTab(m.history)) }},
		{"lessons", "emoji", 120, 20, func(m *model) { settle(m, m.history.enter()); settle(m, m.showTab(m.lessons)) }},
		{"stats", "emoji", 80, 24, showStats},
		{"roomy", "emoji", 160, 24, func(m *model) { settle(m, m.seeds.loadRationales()) }},
		{"help", "emoji", 120, 36, func(m *model) { m.showHelp() }},
		{"menu", "emoji", 80, 34, func(m *model) { m.push(newMainMenu(m)) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := demoModel(t, c.icons)
			t.Setenv("HOME", m.app.Dirs.Home) // A resume command depends on it.
			c.prepare(m)
			golden.RequireEqual(t, plain(frame(m, c.width, c.height)))
		})
	}
}

var awkwardTexts = []string{
	strings.Repeat("🎙️ 💅🏻 👩‍💻 日本語 ", 12),
	"red \x1b[41mESCAPED\x1b[0m \x1b]0;title\a \x1b[2J \u009b2J bell\a back\b\r\u202e &#27;[41m &#x1b;[2J [a](http://x/&#7;)",
	strings.Repeat("unbreakable", 30),
	"| a | b |\n|---|---|\n| " + strings.Repeat("wide ", 30) + "| c |\n\n> - 1. nested",
}

// screens are all that a model can show without an agent.
func screens(m *model) map[string]screen {
	entry := m.seeds.entries[1]
	all := strings.Join(awkwardTexts, "\n\n")
	steps := &agentRun{m: m, entry: entry, started: testTime}
	for _, kind := range []expand.EventKind{expand.Called, expand.Said, expand.Trouble, expand.SentBack} {
		steps.steps = append(steps.steps, expand.Event{Kind: kind, Tool: awkwardTexts[1], Text: all})
	}
	settle(m, m.history.enter())
	settle(m, m.showTab(m.stats))
	for _, s := range awkwardTexts {
		m.stats.rules = append(m.stats.rules, relapse.Rule{Kind: "rule", ID: s, Text: s, NotSticking: true})
		m.stats.report.Files = append(m.stats.report.Files, stats.File{Path: s})
	}
	m.stats.report.Relapses = m.stats.rules
	settle(m, m.showTab(m.lessons))
	return map[string]screen{
		"stats": m.stats, "tune": awkwardTuning(m, all), "asking": &tuning{m: m, name: "AGENTS.md"},
		"history": m.history, "lessons": m.lessons,
		"list": m.seeds, "menu": newMainMenu(m), "help": newHelpPage(m), "form": newSeedForm(m, awkwardTexts[0]), "steps": &agentSteps{agentRun: steps},
		"review": &review{m: m, entry: entry, plan: awkwardPlan(all)}, "no plan": &review{m: m, entry: entry},
	}
}

func awkwardPlan(all string) *expand.Plan {
	lead := "Verdict: decide\nQuestion: " + awkwardTexts[1] + "\nDisproves: " + awkwardTexts[2] + "\n\n"
	plan := &expand.Plan{Text: lead + all, SaveErr: errors.New(all)}
	plan.Conclusion = awkwardTexts[0] + awkwardTexts[1]
	return plan
}

func awkwardTuning(m *model, all string) *tuning {
	path := filepath.Join(m.app.Project.Root, "AGENTS.md")
	_ = safefile.Write(path, []byte("- old\n"+all))
	edit := tune.Edit{Type: "strengthen", Section: all, Reason: all, OldText: "old", NewText: awkwardTexts[0] + awkwardTexts[2], Evidence: tune.Quotes{{Quote: all, Source: all}}}
	p, _ := tune.FromEdits(tune.Target{Path: path}, []tune.Edit{edit, {Type: all, NewText: all}})
	p.Batches, p.Summary, p.Problems = 1, all, []error{errors.New(all)}
	return &tuning{m: m, name: "AGENTS.md", proposal: p, takes: []bool{false}}
}

func TestNothingOverflowsAndNoCodeReachesTheTerminal(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji", awkwardTexts...)
	ownStyles := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	for name, s := range screens(m) {
		m.stack = []screen{m.seeds, s}
		for _, area := range []size{{40, 12}, {41, 17}, {80, 24}, {100, 13}, {80, 60}, {300, 60}} {
			for selected := range awkwardTexts {
				m.history.window.selected, m.lessons.window.selected = selected, selected
				m.seeds.window.selected, m.notice = selected, notice{text: awkwardTexts[selected], isError: selected%2 == 0}
				shown := frame(m, area.width, area.height)
				where := fmt.Sprintf("%s at %v", name, area)
				Equal(t, where+": rows", strings.Count(shown, "\n")+1, area.height)
				Lacks(t, shown, "\x1b[41m")
				Lacks(t, ownStyles.ReplaceAllString(shown, ""), "\x1b", "\a", "\b", "\r", "\u009b", "\u202e")
				// Checked before View's last-resort cut, and by both ways that terminals count.
				body, _ := s.view()
				for _, line := range append(append(m.header(), body...), m.footer()...) {
					if line = strings.TrimRight(ansi.Strip(line), " "); name != "form" && ansi.StringWidthWc(line) != ansi.StringWidth(line) || ansi.StringWidth(line) > area.width {
						t.Fatalf("%s: this line does not fit: %q", where, line)
					}
				}
			}
		}
	}
}

func TestAbsurdSizesDoNotPanic(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji", awkwardTexts...)
	for name, s := range screens(m) {
		m.stack = []screen{m.seeds, s}
		for _, area := range []size{{1, 1}, {2, 40}, {5, 3}, {200, 1}} {
			Equal(t, name+" fits", strings.Count(frame(m, area.width, area.height), "\n") < area.height, true)
		}
	}
}

func TestTheASCIISetIsASCII(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "ascii")
	shown := frame(m, 120, 20) + frame(m, 40, 20)
	showWaitingPlan(m)
	shown += frame(m, 80, 14)
	settle(m, m.showTab(m.history))
	shown += frame(m, 120, 30)
	showStats(m)
	shown += frame(m, 50, 30)
	Equal(t, "characters beyond ASCII", regexp.MustCompile(`[^\x00-\x7f]+`).FindString(shown), "")
}

func TestMatchesAreUnderlinedSoThatTheyShowWithoutColour(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji")
	m.route(tea.PasteMsg{Content: "rounded"})
	var out strings.Builder
	_, _ = (&colorprofile.Writer{Forward: &out, Profile: colorProfile([]string{"TERM=xterm-256color", "NO_COLOR=yes"})}).WriteString(frame(m, 120, 20))
	Lacks(t, out.String(), "38;", "32m")
	underlined := ""
	for _, part := range regexp.MustCompile(`\x1b\[(?:\d+;)*4(?:;\d+)*m([^\x1b]+)`).FindAllStringSubmatch(out.String(), -1) {
		underlined += part[1]
	}
	Equal(t, "underlined", underlined, "rounded")
}

func TestMarkdownKeepsWhatLooksLikeHTML(t *testing.T) {
	t.Parallel()
	const source = "A Vec<T> & a <div> in `Map<K, V> && x` stay, as does &amp; in C:\\cache."
	rendered := strings.Join(newTheme(config.Config{}, nil).markdown(source, 100), "\n")
	Equal(t, "text", ansi.Strip(rendered), strings.ReplaceAll(source, "`", ""))
}

func TestTheManualListsEveryKey(t *testing.T) {
	t.Parallel()
	table := "| Keys | Does | Action |\n|---|---|---|\n"
	for _, b := range defaultBindings {
		keys := "(menu)"
		if b.keys != "" {
			keys = "`" + strings.ReplaceAll(b.keys, " ", "` `") + "`"
		}
		table += fmt.Sprintf("| %s | %s | `%s` |\n", keys, b.about, b.action)
	}
	Generated(t, "../docs/browser.md", "keys", table)
}

func TestTheFooterHasSixHintsAtMostAndOneLeadsToTheRest(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji")
	m.resize(300, 50)
	for name, s := range screens(m) {
		m.stack = []screen{m.seeds, s}
		footer := ansi.Strip(last(m.footer(), 1)[0])
		Equal(t, name+" has six hints at most", strings.Count(footer, m.theme.dot) < mostHints, true)
		if name != "menu" && name != "form" && name != "help" {
			Contains(t, footer, "? keys")
		}
	}
}

func TestTheReviewLeadsWithTheQuestionAndSaysNothingTwice(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji")
	seed, _ := m.app.Seeds.Get(demo.PlannedSeed)
	const written = "Conclusion: Jobs are lost.\n\nVerdict: decide\nQuestion: Disk or Redis?\n\nSee `src/gone.ts:1`.\n\nDone when it passes.\n"
	Equal(t, "writing the plan", safefile.Write(m.app.Seeds.PlanPath(seed.ID), []byte(written)), nil)
	showWaitingPlan(m)
	shown := plain(frame(m, 80, 24))
	inOrder := regexp.MustCompile(`(?s)Decide.*Disk or Redis\?.*Jobs are lost\..*! .*src/gone.ts.*See src/gone.ts`)
	if !inOrder.MatchString(shown) {
		t.Errorf("the review is out of order:\n%s", shown)
	}
	Lacks(t, shown, "Conclusion:", "Verdict:", "Question:")
}

func TestALongTitleRunsOnInTheSecondLine(t *testing.T) {
	t.Parallel()
	long := row{lead: "* ", title: "Totals are rounded twice", marks: "2h", detail: "A cent is lost"}
	lines := newTheme(config.Config{}, nil).rowLines(long, false, size{26, 2})
	Equal(t, "row", plain(strings.Join(lines, "\n")), " * Totals are rounded   2h\n   twice · A cent is lost\n")
}

func TestCodeIsColoured(t *testing.T) {
	t.Parallel()
	theme := newTheme(config.Config{}, nil)
	Contains(t, theme.markdown("```go\nreturn x\n```", 40)[0], theme.colors.keyword+"mreturn")
}

func TestTheManualShowsTheScreen(t *testing.T) {
	t.Parallel()
	m := demoModel(t, "emoji")
	settle(m, m.seeds.loadRationales())
	settle(m, m.history.enter())
	settle(m, m.lessons.reload())
	Generated(t, "../docs/browser.md", "screen", "```text\n"+plain(frame(m, 116, 20))+"```\n")
}
