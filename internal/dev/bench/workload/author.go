package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// In these texts AREA and THING stand for a task's subject, and NUM for a number.
var (
	areas = strings.Fields(`checkout billing search session upload invoice webhook catalog export login scheduler
		cart coupon refund shipping tax inventory review profile report`)
	things = strings.Fields(`retry timeout cache rounding pagination validation migration lock token queue
		template locale currency cursor quota signature filter batch schema limit`)
	requests = []string{
		"Add a THING option to the AREA endpoint, and keep the old behaviour when it is not set",
		"The AREA page crashes when the THING is empty (ticket NUM). Find out why and fix it",
		"Refactor the THING code in AREA into its own type, since three handlers now repeat it",
		"Write tests for the AREA THING, including what happens after NUM attempts",
		"How does AREA decide on its THING? Walk me through it, then log each step",
	}
	corrections = []string{
		"no, don't mock the THING in the AREA tests, use the real one",
		"that's wrong, the AREA THING should be read from the settings",
		"why did you remove the THING check from AREA? put it back",
	}
	replies = []string{
		"I'll start by reading how AREA handles its THING today, and which callers depend on that.",
		"The THING is worked out twice in AREA, once before the request is validated and once after. The second one wins, so I'll remove the first.",
		"AREA now has one place for its THING, and all NUM callers go through it. The tests cover the empty case and the old default.",
	}
	sourceLines = []string{
		`// load_THING returns the THING of the AREA, or an error if it has none.`,
		`func (s *Service) load_THING(ctx context.Context, id string) (*Record, error) {`,
		"\trecord, err := s.store.Get(ctx, \"AREA/THING\", id)",
		"\tif err != nil {\\n\t\treturn nil, fmt.Errorf(\"cannot load the THING of %q: %w\", id, err)\\n\t}",
		"\trecord.Attempts = min(record.Attempts+1, NUM)",
		"\treturn record, nil\\n}\\n",
	}
	checks = []struct{ command, failure string }{
		{"go test -v ./internal/AREA/...", `--- FAIL: Test_THING (0.02s)\n    THING_test.go:NUM: got 1 THING, want 2\nFAIL\nFAIL` + "\tshop/internal/AREA\t0.4s"},
		{"go test ./... 2>&1 | tail -200", `internal/AREA/THING.go:NUM:9: undefined: new_THING\nFAIL` + "\tshop/internal/AREA [build failed]"},
		{"make lint && make test", `internal/AREA/THING.go:NUM:2: Error return value is not checked (errcheck)\nmake: *** [Makefile:8: lint] Error 1`},
	}
)

// An author writes scripts. It reuses long outputs, which would take longer to make up than to index.
type author struct {
	random            *rand.Rand
	sources, testLogs []string
	area, thing       string
	script            strings.Builder
	tasks             int
}

func newAuthor() *author {
	const variety = 200
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // runs must be comparable
	a := &author{random: random}
	for range variety {
		a.sources = append(a.sources, a.output(20+random.IntN(450), sourceLines))
		a.testLogs = append(a.testLogs, a.output(10+random.IntN(120), []string{`=== RUN   Test_AREA/THING_NUM\n--- PASS: Test_AREA/THING_NUM (0.01s)`}))
	}
	return a
}

func (a *author) output(length int, lines []string) string {
	var out strings.Builder
	for i := range length {
		a.area, a.thing = a.pick(areas), a.pick(things)
		out.WriteString(a.fill(lines[i%len(lines)]) + `\n`)
	}
	return out.String()
}

func (a *author) pick(choices []string) string { return choices[a.random.IntN(len(choices))] }

func (a *author) oneIn(n int) bool { return a.random.IntN(n) == 0 }

func (a *author) fill(s string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "AREA", a.area), "THING", a.thing)
	return strings.ReplaceAll(s, "NUM", fmt.Sprint(2+a.random.IntN(400)))
}

func (a *author) step(line string) { a.script.WriteString(a.fill(line) + "\n") }

func (a *author) session() string {
	a.script.Reset()
	for range 1 + a.random.IntN(16) {
		a.task()
	}
	return a.script.String()
}

func (a *author) task() {
	a.tasks++
	a.area, a.thing = a.pick(areas), a.pick(things)
	a.step("> " + a.pick(requests))
	a.step("< " + replies[0])
	a.step("search THING\n| internal/AREA/THING.go\\ninternal/AREA/THING_test.go")
	for range 2 + a.random.IntN(8) {
		a.step("read internal/AREA/" + a.pick(things) + ".go")
		fmt.Fprintln(&a.script, "|", a.pick(a.sources))
	}
	a.step("< " + replies[1])
	a.edit()
	if a.oneIn(5) {
		a.step("interrupt\n> " + a.pick(corrections))
		a.edit()
	}
	check := checks[a.random.IntN(len(checks))]
	for a.oneIn(3) {
		a.step("$ " + check.command)
		fmt.Fprintln(&a.script, "|", a.pick(a.testLogs))
		// A pipe hides the exit status.
		if strings.Contains(check.command, "|") {
			a.step("| " + check.failure)
		} else {
			a.step("! " + check.failure)
		}
		a.edit()
	}
	a.step("$ " + check.command)
	fmt.Fprintln(&a.script, "|", a.pick(a.testLogs))
	a.step("| ok  \tshop/internal/AREA\t0.4s")
	a.step("$ git add -A && git commit -m 'Rework the AREA THING'\n| 2 files changed, NUM insertions(+)")
	a.step("< " + replies[2])
}

func (a *author) edit() {
	a.step("edit internal/AREA/THING.go\n| The file has been updated:\\n" + strings.Join(sourceLines, `\n`))
}
