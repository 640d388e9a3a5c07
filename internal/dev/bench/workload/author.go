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
	checks = []check{
		{"go test -v ./internal/AREA/...", `--- FAIL: Test_THING (0.02s)\n    THING_test.go:NUM: got 1 THING, want 2\nFAIL\nFAIL` + "\tshop/internal/AREA\t0.4s"},
		{"go test ./... 2>&1 | tail -200", `internal/AREA/THING.go:NUM:9: undefined: new_THING\nFAIL` + "\tshop/internal/AREA [build failed]"},
		{"make lint && make test", `internal/AREA/THING.go:NUM:2: Error return value is not checked (errcheck)\nmake: *** [Makefile:8: lint] Error 1`},
	}
)

// A check is a command, and what it prints when it fails.
type check struct{ command, failure string }

// An author writes scripts. It reuses long outputs, which would take longer to make up than to index.
type author struct {
	random            *rand.Rand
	sources, testLogs []string
	// details picks the words that make each message one of a kind. Without it, messages repeat.
	details *rand.Zipf
	// area and thing are the subject of the task at hand.
	area, thing string
	script      strings.Builder
	tasks       int
}

func newAuthor() *author {
	const variety = 200
	passingTest := []string{`=== RUN   Test_AREA/THING_NUM\n--- PASS: Test_AREA/THING_NUM (0.01s)`}
	a := &author{random: rand.New(rand.NewPCG(1, 2))} //nolint:gosec // Runs must be comparable.
	for range variety {
		a.sources = append(a.sources, a.output(20+a.random.IntN(450), sourceLines))
		a.testLogs = append(a.testLogs, a.output(10+a.random.IntN(120), passingTest))
	}
	return a
}

// varyWording gives messages words that are spread as in real prose: a few common, and most rare.
func (a *author) varyWording() {
	const vocabularySize = 20_000
	a.details = rand.NewZipf(a.random, 1.1, 20, vocabularySize)
}

// dropOutput leaves next to nothing of what tools print.
func (a *author) dropOutput() {
	a.sources = []string{"package shop"}
	a.testLogs = []string{"=== RUN   Test"}
}

func (a *author) output(length int, lines []string) string {
	var out strings.Builder
	for i := range length {
		a.changeSubject()
		out.WriteString(a.fill(lines[i%len(lines)]) + `\n`)
	}
	return out.String()
}

func (a *author) changeSubject() {
	a.area = a.pick(areas)
	a.thing = a.pick(things)
}

func (a *author) pick(choices []string) string { return choices[a.random.IntN(len(choices))] }

func (a *author) oneIn(n int) bool { return a.random.IntN(n) == 0 }

func (a *author) fill(s string) string {
	s = strings.ReplaceAll(s, "AREA", a.area)
	s = strings.ReplaceAll(s, "THING", a.thing)
	return strings.ReplaceAll(s, "NUM", fmt.Sprint(2+a.random.IntN(400)))
}

func (a *author) withDetails(message string) string {
	if a.details == nil {
		return message
	}
	words := []string{message + ", as with"}
	for range 4 + a.random.IntN(20) {
		words = append(words, madeUpWord(int(a.details.Uint64()))) //nolint:gosec // It is small.
	}
	return strings.Join(words, " ")
}

func (a *author) step(line string) { a.script.WriteString(a.fill(line) + "\n") }

// print gives the last call one of the long outputs.
func (a *author) print(outputs []string) { fmt.Fprintln(&a.script, "|", a.pick(outputs)) }

func (a *author) session() string {
	a.script.Reset()
	for range 1 + a.random.IntN(16) {
		a.task()
	}
	return a.script.String()
}

func (a *author) task() {
	a.request()
	a.explore()
	a.edit()
	if a.oneIn(5) {
		a.correct()
	}
	check := checks[a.random.IntN(len(checks))]
	for a.oneIn(3) {
		a.fail(check)
		a.edit()
	}
	a.pass(check)
	a.step("$ git add -A && git commit -m 'Rework the AREA THING'\n| 2 files changed, NUM insertions(+)")
	a.step("< " + replies[2])
}

// request begins a task, and returns its prompt.
func (a *author) request() string {
	a.tasks++
	a.changeSubject()
	prompt := a.fill(a.withDetails(a.pick(requests)))
	fmt.Fprintln(&a.script, ">", prompt)
	return prompt
}

func (a *author) explore() {
	a.step("< " + replies[0])
	a.step("search THING\n| internal/AREA/THING.go\\ninternal/AREA/THING_test.go")
	for range 2 + a.random.IntN(8) {
		a.step("read internal/AREA/" + a.pick(things) + ".go")
		a.print(a.sources)
	}
	a.step("< " + replies[1])
}

func (a *author) edit() {
	a.step("edit internal/AREA/THING.go\n| The file has been updated:\\n" + strings.Join(sourceLines, `\n`))
}

func (a *author) correct() {
	a.step("interrupt\n> " + a.withDetails(a.pick(corrections)))
	a.edit()
}

func (a *author) fail(c check) {
	a.step("$ " + c.command)
	a.print(a.testLogs)
	// A pipe hides the exit status.
	if strings.Contains(c.command, "|") {
		a.step("| " + c.failure)
	} else {
		a.step("! " + c.failure)
	}
}

func (a *author) pass(c check) {
	a.step("$ " + c.command)
	a.print(a.testLogs)
	a.step("| ok  \tshop/internal/AREA\t0.4s")
}
