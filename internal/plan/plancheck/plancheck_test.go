package plancheck

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func shop(tb testing.TB) string {
	tb.Helper()
	root := tb.TempDir()
	for _, name := range []string{"src/cart.ts", "src/住所.ts", "docs/my notes.md", "app/(shop)/[id]/page.tsx", "Makefile", "internal/text/line.go"} {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(strings.Repeat("line\r\n", 9)+"last"), 0o600) != nil {
			tb.Fatal("cannot write", path)
		}
	}
	return root
}

func faults(plan, root string) string {
	var texts []string
	for _, fault := range Check(plan, root).Faults {
		texts = append(texts, fault.Text)
	}
	return strings.Join(texts, "; ")
}

func TestSoundReferencesPass(t *testing.T) {
	t.Parallel()
	root := shop(t)
	for _, body := range []string{
		"See `src/cart.ts:1-10`, src/cart.ts:10:44, `./src/cart.ts#L2-L3`, **src/cart.ts**, (src/住所.ts) and `" + root + "/src/cart.ts`.",
		"`docs/my notes.md:3`, `app/(shop)/[id]/page.tsx`, app/(shop)/[id]/page.tsx, `Makefile:4`, `cart.ts:9`, `src/`, `src/cart.ts:total()`.",
		"Add `src/money.ts` (new), then import `src/money.ts` and test money.ts. Create `lib/a/b.ts` in `lib/a/`.",
		"- **`src/a.ts`** (new file)\n- `src/b.ts (new)`\n- src/c.ts [NEW]\n- New file: `src/d.ts`\n- `src/e.ts` — new file\n- `src/f.ts` (gone)",
		"Read/write and/or 3/4 of seeds/plans, e.g. on Node.js/Next.js v1.2.3 at 10:30, via https://example.com/a/b.html or localhost:3000.",
		"`res.json`, `console.log`, `cart.sum`, `net/http`, `github.com/x/y.go`, `@scope/pkg/x.js`, `/api/users`, `/api/v1/x.json`, `~/.claude/x.json`.",
		"`src/**/*.ts`, `src/<name>.ts`, `*.md`, `^lib/`, `.ts`, `go test ./...`, `import x from './money'`, `src/cart`, `internal/text.Line`, `origin/main`.",
		"Use `decimal.js`, `query.sql`, `history.go(-1)`, `import './money.js'`; output goes to `dist/index.js` and `/tmp/out.json`.",
		"There is no `CLAUDE.md`, and `src/x.ts` is absent. Create `src/a.ts` and `src/b.ts`. `src/c.ts`, `src/d.ts` (both new), `src/e.ts` (to be added).",
		"```sh\ncat src/in/a/fence.ts\n```",
		"文件src/cart.ts:3を直す。`src/cart.ts`の3行目、src/cart.tsを見る。",
	} {
		if got := faults("Conclusion: Fine.\n\n"+body+"\n\nDone when: it works.", root); got != "" {
			t.Errorf("%s\nfaults: %s", body, got)
		}
	}
}

func TestWrongReferencesAreNamed(t *testing.T) {
	t.Parallel()
	root := shop(t)
	const pastEnd = " is past the end of the file, which has 10 lines"
	for body, want := range map[string]string{
		"Edit `src/nope.ts` and `src/nope.ts`.":    "src/nope.ts does not exist",
		"The new `src/nope.ts` helper is slow.":    "src/nope.ts does not exist",
		"In `src/` (new), see `src/nope.ts`.":      "src/nope.ts does not exist",
		"See `Dockerfile:3`.":                      "Dockerfile does not exist",
		"`src/cart.ts` (lines 1-2, 40-41)":         "src/cart.ts:40-41" + pastEnd,
		"`src/cart.ts` lines 1 to 40":              "src/cart.ts:1-40" + pastEnd,
		"`src/cart.ts:1..40`":                      "src/cart.ts:1-40" + pastEnd,
		"`src/cart.ts:1-2` and `:40-41`":           "src/cart.ts:40-41" + pastEnd,
		"Edit src/nope.ts.":                        "src/nope.ts does not exist",
		"Add a new check to `src/nope.ts`.":        "src/nope.ts does not exist",
		"See [the rules](lib/rules.py).":           "lib/rules.py does not exist",
		"Edit `lib/cart.ts`.":                      "lib/cart.ts does not exist (there is src/cart.ts)",
		"Edit `pricing.go`.":                       "pricing.go does not exist",
		"Look in `src/billing/`.":                  "src/billing/ does not exist",
		"Run `pytest tests/test_x.py::test_y -q`.": "tests/test_x.py does not exist",
		"Edit " + root + "/gone.ts":                root + "/gone.ts does not exist",
		"请修改src/nope.ts文件":                         "src/nope.ts does not exist",
		"`src/cart.ts:11`":                         "src/cart.ts:11" + pastEnd,
		"`src/cart.ts:1-2,9-12`":                   "src/cart.ts:9-12" + pastEnd,
		"`cart.ts` (lines 5–40)":                   "cart.ts:5-40" + pastEnd,
		"`src/cart.ts`:40":                         "src/cart.ts:40" + pastEnd,
		"lines 20-30 of `src/cart.ts`":             "src/cart.ts:20-30" + pastEnd,
		"`Makefile:99`":                            "Makefile:99" + pastEnd,
		"`src/cart.ts:7-3`":                        "src/cart.ts:7-3 is not a valid line range",
	} {
		if got := faults("Conclusion: Fine.\n\n"+body+"\n\nDone when: it works.", root); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestRequiredParts(t *testing.T) {
	t.Parallel()
	for plan, want := range map[string]string{
		"**Conclusion:** It holds.\n## Done when\n\n- tests pass":  "",
		"## Done when\n```\nmake test\n```\nConclusion: It holds.": "",
		"Conclusion: It holds.\n\n## Done when\n\n## Notes\nx":     `no "Done when"`,
		"Conclusion: It holds.\nWe are done when it works":         `no "Done when"`,
		"## Conclusion:\nIt holds.\n\nDone when: x":                `no line "Conclusion`,
		"```\nConclusion: quoted\n```\nDone when: x":               `no line "Conclusion`,
		"Conclusion: It holds, and\nthen some.\n\nDone when: x":    "more than one line",
	} {
		got := faults(plan, t.TempDir())
		if !strings.Contains(got, want) || want == "" && (got != "" || Check(plan, "").Conclusion != "It holds.") {
			t.Errorf("%q\n got %q\nwant %q", plan, got, want)
		}
	}
}

func TestBoldInAConclusionSurvives(t *testing.T) {
	t.Parallel()
	for plan, want := range map[string]string{"**Conclusion:** Use **cents**": "Use **cents**", "**Conclusion: Use cents**": "Use cents"} {
		if got := Check(plan, "").Conclusion; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	root := shop(f)
	f.Add("Conclusion: x\n`src/cart.ts:1-2` (new) lines 3 of a/b.c\nDone when")
	f.Add("` ` `:1` /: ./ ** _/_")
	f.Fuzz(func(t *testing.T, plan string) {
		if report := Check(plan, root); report.Conclusion == "" && len(report.Faults) == 0 {
			t.Errorf("a plan with no conclusion passed: %q", plan)
		}
	})
}
