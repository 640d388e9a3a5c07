package stats_test

import (
	"os"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/host/budget"
	"mull/internal/instructions/tunelog"
	"mull/internal/system/clock"
)

func TestMain(m *testing.M) { os.Exit(RunIsolated(m)) }

func TestWhatAReportCovers(t *testing.T) {
	t.Parallel()
	const corrected = "> Add rounding\nedit src/cart.ts\n< Done.\n> No, don't use floats for money"
	now := time.Date(2025, time.March, 12, 12, 0, 0, 0, time.Local)
	daysAgo := func(days int) time.Time { return now.AddDate(0, 0, -days).Add(-time.Hour) }

	shop := NewScratch(t)
	blog := shop
	blog.Project += "-blog"
	blog.Write("README.md", "")
	shop.Session("old", daysAgo(30), corrected)
	shop.Session("last week", daysAgo(6), "> Add a total\nedit src/cart.ts\n$ npm test\n< Done.")
	shop.Session("today", daysAgo(0), corrected)
	blog.Session("elsewhere", daysAgo(0), corrected)
	shop.Write("CLAUDE.local.md", "日本円で\nno line end")
	const rule = "- Don't use floats for money\n"
	shop.Must(tunelog.Open(shop.Dirs.Paths()).Save([]tunelog.Run{{
		Time: daysAgo(10), Target: shop.Write("docs/rules.md", rule), Project: shop.Project,
		BytesAfter: len(rule), Edits: []tunelog.Edit{{Type: "add", Text: rule}},
	}}))

	a, err := app.Open(shop.Dirs, shop.Project, clock.At(now))
	shop.Must(err)
	defer a.Close()
	_, err = a.History.Update(t.Context(), history.Request{Scope: a.HistoryScope(true)})
	shop.Must(err)
	for _, call := range []budget.Call{
		{Time: daysAgo(30), Project: shop.Project, Purpose: "tune", CostUSD: 1},
		{Time: daysAgo(0), Project: shop.Project, Purpose: "ingest", CostUSD: 0.5},
		{Time: daysAgo(0), Project: blog.Project, Purpose: "ingest", CostUSD: 0.25},
	} {
		shop.Must(a.Budget().Record(call))
	}

	const counts = "[sessions,messages,corrections.total,cost.model_calls,cost.model_usd]"
	const relapses = "relapses.#.[before.count,before.out_of,since.count,since.out_of,not_sticking]"
	for _, c := range []struct {
		all        bool
		days       int
		path, want string
	}{
		{false, 0, counts, "[3,5,2,2,1.5]"},
		{false, 7, counts, "[2,3,1,1,0.5]"},
		{false, 6, counts, "[1,2,1,1,0.5]"},
		{true, 0, counts, "[4,7,3,3,1.75]"},
		{true, 1, counts, "[2,4,2,2,0.75]"},
		{false, 0, "cost.model_usd_by_purpose", `{"ingest":0.5,"tune":1}`},
		{false, 7, "tasks.pass", "1"},
		{false, 0, relapses, "[[1,1,1,2,true]]"},
		{false, 1, relapses, "[[1,1,1,2,true]]"},
		{false, 0, "instruction_files.#.[bytes,lines,tokens,tuned_bytes]", "[[24,2,4,0],[29,1,7,29]]"},
	} {
		report, err := a.Stats(t.Context(), c.all, c.days)
		shop.Must(err)
		if got := gjson.GetBytes(jsondoc.Marshal(report), c.path).Raw; got != c.want {
			t.Errorf("%s with all=%v and days=%d: got %s, want %s", c.path, c.all, c.days, got, c.want)
		}
	}
}
