package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

// audited is a repository whose instructions are audited.
type audited struct{ past }

func newAudited(t *testing.T, files map[string]string) audited {
	t.Helper()
	a := audited{newPast(t)}
	a.Git("init")
	for name, content := range files {
		a.put(name, content)
	}
	return a
}

func (a audited) put(name, content string) {
	a.Write(filepath.Join(a.Project, name), content)
}

func (a audited) memory(name string) string {
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(a.Project, "-")
	return a.Path(filepath.Join(".claude/projects", folder, "memory", name))
}

// audit also checks that the exit code goes by the findings.
func (a audited) audit(args ...string) gjson.Result {
	a.T.Helper()
	cmd := a.Command(binary, append([]string{"audit", "--json"}, args...)...)
	out, _ := cmd.Output()
	report := gjson.ParseBytes(out)
	Equal(a.T, "has a list of findings", report.Get("findings").IsArray(), true)
	Equal(a.T, "exit code", cmd.ProcessState.ExitCode(), min(1, len(report.Get("findings").Array())))
	return report
}

// columns has a line for each item of a list, with those of its fields.
func columns(list gjson.Result, fields ...string) string {
	var lines []string
	for _, item := range list.Array() {
		var cells []string
		for _, field := range fields {
			cells = append(cells, item.Get(field).String())
		}
		lines = append(lines, strings.TrimSpace(strings.Join(cells, " ")))
	}
	return strings.Join(lines, "\n")
}

func findingsOf(report gjson.Result) string {
	return columns(report.Get("findings"), "type", "file", "line", "reference")
}

func TestAuditListsWhatIsLoadedAndWhen(t *testing.T) {
	a := newAudited(t, map[string]string{
		"CLAUDE.md":             "See @docs/1.md, and `@docs/code.md`.\n<!--\n@docs/code.md\n-->\n",
		"CLAUDE.local.md":       "@CLAUDE.md\n",
		"AGENTS.md":             "Keep money in cents.\n",
		"GEMINI.md":             "Hello.\n",
		"api/CLAUDE.md":         "Handlers are thin.\n",
		"vendor/CLAUDE.md":      "Theirs.\n",
		".claude/settings.json": `{"claudeMdExcludes": ["**/vendor/**"]}`,
		".claude/rules/all.md":  "---\nglobs: '*.ts'\n---\nAlways.\n",
		".claude/rules/a/ts.md": "---\npaths:\n  - **/*.ts\n---\nSometimes.\n",
		"docs/code.md":          "Not imported.\n",
		"docs/1.md":             "@2.md", "docs/2.md": "@3.md", "docs/3.md": "@4.md", "docs/4.md": "@5.md", "docs/5.md": "Too deep.",
	})
	a.Write(".claude/CLAUDE.md", "@~/mine.md\n")
	a.Write("mine.md", strings.Repeat("word", 100))
	a.Run("lesson", "add", "Never call the mail API in tests")
	report := a.audit()
	Equal(t, "files", columns(report.Get("files"), "file", "level", "loaded"), `~/.claude/CLAUDE.md user start
~/mine.md user start
CLAUDE.md project start
docs/1.md project start
docs/2.md project start
docs/3.md project start
docs/4.md project start
docs/5.md project never
CLAUDE.local.md local start
.claude/rules/a/ts.md project on_demand
.claude/rules/all.md project start
api/CLAUDE.md project on_demand
vendor/CLAUDE.md project not_for_this_agent
AGENTS.md project never
GEMINI.md project not_for_this_agent
mull's briefing local start`)
	Equal(t, "tokens", report.Get("files.1.tokens").Int(), 100)
	Equal(t, "findings", findingsOf(report), "never_loaded docs/5.md 1\nnever_loaded AGENTS.md 1")
}

func TestAuditFindsWhatIsDeadAndLeavesTheRest(t *testing.T) {
	rules := strings.ReplaceAll(`# Shop
- Totals are in 'src/total.ts:12', and [the guide](docs/guide.md#top) says why.
- Run 'npm run check' and 'npm run build'.
@docs/gone.md
- Keep all money in **whole** cents.
- Alive: 'src/cart.ts', 'src/cart', 'pay/card.ts', 'src/out/app.js', 'src/NNN_name.sql', 'src/*.ts' and 'src/<name>.ts'.
- No paths: 'origin/main', 'application/json', '/api/orders', '../sibling/x.md', @alice and @types/node.
- 'src/old.ts' was removed.
- Create 'src/new.ts' for each feature.
1. Always keep all money in whole cents
- Release with 'tools/ship.sh', and not by hand as in 'lib/blog.ts'.
`, "'", "`")
	a := newAudited(t, map[string]string{
		".gitignore": "out/\n", "src/cart.ts": "", "src/pay/card.ts": "", "package.json": `{"scripts": {"build": "tsc"}}`, "tools/ship.sh": "",
	})
	for _, command := range []string{"add .", "commit -m Start", "rm -r tools", "commit -m Drop-the-tools"} {
		a.Git(strings.Fields(command)...)
	}
	for name, saved := range map[string]string{"clean": rules, "from Windows": "\ufeff" + strings.ReplaceAll(rules, "\n", "\r\n")} {
		a.put("CLAUDE.md", saved)
		Equal(t, name, findingsOf(a.audit()), `dead_import CLAUDE.md 4 docs/gone.md
dead_path CLAUDE.md 2 docs/guide.md
dead_path CLAUDE.md 2 src/total.ts
dead_path CLAUDE.md 11 tools/ship.sh
dead_script CLAUDE.md 3 check
duplicate CLAUDE.md 10`)
	}
	a.put("package.json", "")
	Lacks(t, findingsOf(a.audit()), "dead_script")
}

func TestAuditTracesErrorsAndRepeatsToTheirLines(t *testing.T) {
	a := newAudited(t, map[string]string{"CLAUDE.md": "# Shop\n"})
	a.Git("add", ".")
	a.Git("commit", "-m", "Start")
	const rule = "- Never use floats for money amounts.\n"
	const commands = "- Review with `gh pr diff <number> --stat`.\n- Test with `go test ./...`.\n- List with `gh pr diff`.\n"
	a.put("CLAUDE.md", rule+commands)
	for i, task := range []string{"Add gift wrap", "Show the tax", "Speed up search"} {
		a.Session(task, time.Duration(i+1)*time.Hour, "> "+task+"\n$ gh pr diff 7 --stat\n! unknown flag: --stat\n"+
			"$ go test ./...\n! --- FAIL: TestTotal: order not found\n< Done.\n> Never use floats for money amounts.\n< Right.")
	}
	report := a.audit()
	Equal(t, "findings", columns(report.Get("findings"), "type", "line", "sessions"), "causes_error 2 3\nstill_repeated 1 3")

	a.Git("commit", "-am", "Write the rule down")
	Equal(t, "once it is newer than the messages", findingsOf(a.audit()), "causes_error CLAUDE.md 2")
}

const testsFirst = `{"passage": 1, "rule": "Run npm test before you commit.", "trigger": "--command 'git commit' --unless-ran 'npm test' --action block"}`

func (a audited) commitUntested() {
	a.Session("a", time.Hour, "> Add gift wrap\nedit src/cart.ts\n$ git commit -m Wrap")
	a.Session("b", 2*time.Hour, "> Show the tax\nedit src/cart.ts\n$ npm test\n$ git commit -m Tax")
}

func TestAuditChecksAndRanksWhatAModelReads(t *testing.T) {
	const key = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	a := newAudited(t, map[string]string{
		"CLAUDE.md":     "- Test before you commit.\n- Never push. The token is " + key + ".\n- Push at once.\n\n@.env\n@~/diary.md\n@denied.md\n@link.md\n",
		".env":          "SECRET_ONE\n",
		"denied.md":     "SECRET_TWO\n",
		"../diary.md":   "SECRET_THREE\n",
		"../linked.txt": "SECRET_FOUR\n",
	})
	a.Must(os.Symlink("../linked.txt", filepath.Join(a.Project, "link.md")))
	a.put(".claude/settings.json", `{"permissions": {"deny": ["Read(./denied.md)"]}}`)
	a.commitUntested()
	model := a.Model(Answer(`{"contradictions": [{"first": 2, "second": 3, "why": "One forbids it."}, {"first": 1, "second": 99, "why": "No."}],
		"rules": [{"passage": 2, "rule": "Do not push.", "trigger": "--command 'git push'"}, ` + testsFirst + `,
		{"passage": 1, "rule": "Broken.", "trigger": "--sometimes"}, {"passage": 99, "rule": "Invented.", "trigger": "--stop"}]}`))
	Equal(t, "findings with no model", findingsOf(a.audit()), "")
	Equal(t, "calls", len(model.Calls()), 0)

	report := a.audit("--model", "opus")
	Equal(t, "findings", findingsOf(report), "broken_rule CLAUDE.md 1\ncontradiction CLAUDE.md 2")
	Equal(t, "ranks", columns(report.Get("reading.triggers"), "line", "fired", "occasions"), "1 1 2\n2 0 0")
	Equal(t, "skipped", len(report.Get("reading.skipped").Array()), 3)
	Lacks(t, model.Calls()[0].Input+report.Raw, "SECRET", key, "block")
	Equal(t, "findings in the next run", findingsOf(a.audit()), "")
}

func (a audited) openAudit(expected ...string) *Terminal {
	term := OpenTerminal(a.T, a.Command(binary), 110, 30)
	term.Wait("Lessons")
	term.Press(Tab+Tab+Tab, "audit")
	term.Press(Ctrl('a'), expected...)
	return term
}

func TestEachFindingLeadsSomewhere(t *testing.T) {
	const rules = "- Test before you commit.\n- Totals are in `src/total.ts`.\n"
	a := newAudited(t, map[string]string{"CLAUDE.md": rules, "AGENTS.md": "Keep money in cents.\n", "src/cart.ts": ""})
	a.commitUntested()
	a.Model(Answer(`{"contradictions": [], "rules": [` + testsFirst + `]}`))
	term := a.openAudit("2 findings", "At the start of every session")
	term.Press(Ctrl('n'), "review the edit")
	term.Press(Enter, "+ @AGENTS.md")
	term.Press(Enter, "Made 1 edit", "1 finding", "make a seed")
	Contains(t, a.Read(a.Project+"/CLAUDE.md"), "\n@AGENTS.md\n")
	term.Press(Enter, "It waits in the Seeds tab")
	Contains(t, a.Run("seed", "list", "--json").Raw, "src/total.ts does not exist")

	term.Press("\x1bOQ", "Have sonnet read the instructions")
	term.Press(Enter, "would have held 1 of 2 commits")
	term.Press(Enter, "New lesson", "Run npm test before you commit.", "--unless-ran")
}

func TestAMemoryIsKeptOrRemoved(t *testing.T) {
	a := newAudited(t, nil)
	const entry = "---\nname: cents\ndescription: Money: always in cents\n---\nFloats lose pennies.\n"
	index := "- [Cents](cents.md) - money\r\n- [Lost](lost.md) - gone\r\n" + strings.Repeat("- note\r\n", 200)
	a.Write(a.memory("cents.md"), entry)
	a.Write(a.memory("MEMORY.md"), index)
	Equal(t, "findings", columns(a.audit().Get("findings"), "type", "line", "reference"), "never_loaded 201\ndead_path 2 lost.md")

	term := a.openAudit("Money: always in cents")
	term.Press("floats lose", "keep as a lesson")
	term.Press(Ctrl('d'), "Removed, with a backup")
	Lacks(t, a.Everything(filepath.Dir(a.memory("cents.md"))), "cents.md", "pennies")
	Contains(t, a.Everything(a.Path(stateDir+"/kept/memory")), entry, index)
	term.Press(Ctrl('z'), "The memory is back", "keep as a lesson")
	Equal(t, "the entry", a.Read(a.memory("cents.md")), entry)
	Equal(t, "the index", a.Read(a.memory("MEMORY.md")), index)

	term.Press(Enter, "New lesson")
	term.Press(Enter, "Kept for every session")
	Contains(t, a.Run("context", "--json").Raw, "Money: always in cents")
}

func TestAuditStatsTuneAndInitAgreeOnTheFiles(t *testing.T) {
	a := newAudited(t, map[string]string{
		".claude/CLAUDE.md": "- Run the tests.\n\n@../docs/style.md\n", "docs/style.md": "Be brief.\n", ".claude/rules/go.md": "Use gofmt.\n",
	})
	names := strings.Split(columns(a.audit().Get("files"), "file"), "\n")
	Equal(t, "files", len(names), 3)
	Contains(t, a.Run("stats", "--json").Raw, names...)
	Contains(t, a.Run("tune", "--json").Get("target").Str, names[0])
	a.Run("init", "--yes")
	Contains(t, a.Read(a.Project+"/"+names[0]), "- Run the tests.", "mull context")
	Equal(t, "findings after init", findingsOf(a.audit()), "")
}
