package budget

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.Local)

// newBudget allows $10 a day, of which $2 are for ingesting.
func newBudget(t *testing.T) Budget {
	dir := t.TempDir()
	settings := config.Load(config.Dirs{Config: dir, Store: dir})
	return Budget{
		State:  state.Folder(dir),
		Config: settings.With(config.DailyCost, "10").With(config.AutoIngestCost, "2"),
		Clock:  clock.At(noon),
	}
}

func reserve(t *testing.T, b Budget, purpose string, wantedUSD float64) *Reservation {
	t.Helper()
	r, err := b.Reserve(Call{Time: noon, Purpose: purpose}, wantedUSD)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.lock.Close() })
	return r
}

func TestWhatCountsTowardsTheDay(t *testing.T) {
	for name, c := range map[string]struct {
		earlier Call
		purpose string
		want    float64
	}{
		"unattended today":     {Call{Time: noon, Purpose: Expand, CostUSD: 4, Unattended: true}, Tune, 6},
		"watched by a person":  {Call{Time: noon, Purpose: Expand, CostUSD: 4}, Tune, 10},
		"yesterday":            {Call{Time: noon.Add(-13 * time.Hour), CostUSD: 4, Unattended: true}, Tune, 10},
		"from a clock set on":  {Call{Time: noon.AddDate(0, 0, 2), CostUSD: 4, Unattended: true}, Tune, 10},
		"an ingest's own cap":  {Call{Time: noon, Purpose: Ingest, CostUSD: 0.5, Unattended: true}, Ingest, 1.5},
		"the day caps ingests": {Call{Time: noon, Purpose: Tune, CostUSD: 9, Unattended: true}, Ingest, 1},
	} {
		b := newBudget(t)
		if err := b.Record(c.earlier); err != nil {
			t.Fatal(err)
		}
		if got := reserve(t, b, c.purpose, 100).LimitUSD(); got != c.want {
			t.Errorf("%s: got $%v, want $%v", name, got, c.want)
		}
	}
}

func TestRunsAtOnceShareOneCap(t *testing.T) {
	b := newBudget(t)
	granted := make([]*Reservation, 8)
	var group sync.WaitGroup
	for i := range granted {
		group.Go(func() {
			var err error
			granted[i], err = b.Reserve(Call{Time: noon, Purpose: Expand}, 3)
			if err != nil && (!errors.Is(err, ErrDaySpent) || hint.Of(err) == "") {
				t.Error(err)
			}
		})
	}
	group.Wait()
	total := 0.0
	for _, r := range granted {
		if r != nil {
			total += r.LimitUSD()
		}
	}
	if total != 10 {
		t.Errorf("$%v were given out", total)
	}
}

func TestWhatARunDidNotSpendIsFreed(t *testing.T) {
	for name, end := range map[string]func(r *Reservation) error{
		"settled": func(r *Reservation) error { return r.Settle(Call{Time: noon, CostUSD: 1}) },
		"killed":  func(r *Reservation) error { return errors.Join(r.Spent(1), r.lock.Close()) },
	} {
		b := newBudget(t)
		if err := end(reserve(t, b, Expand, 8)); err != nil {
			t.Fatal(err)
		}
		if calls := b.Calls(noon); len(calls) != 1 {
			t.Errorf("%s: at once, the calls are %+v", name, calls)
		}
		if got := reserve(t, b, Tune, 100).LimitUSD(); got != 9 {
			t.Errorf("%s: $%v are left", name, got)
		}
		if calls := b.Calls(noon); len(calls) != 1 || calls[0].CostUSD != 1 || !calls[0].Unattended {
			t.Errorf("%s: the ledger has %+v", name, calls)
		}
	}
}

func TestARunOfAnEarlierMullCountsAgainstEveryPurpose(t *testing.T) {
	b := newBudget(t)
	jobs := b.State.Jobs()
	lock, err := safefile.Hold(jobs.Lock("going"))
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	for seedID, job := range map[string]earlierJob{
		"going":           {Running: true, Started: noon, CostUSD: 0.5, BudgetUSD: 2},
		"killed":          {Running: true, Started: noon, CostUSD: 0.25, BudgetUSD: 2},
		"killed long ago": {Running: true, Started: noon.AddDate(0, 0, -2), CostUSD: 1},
		"in the ledger":   {Started: noon, CostUSD: 1},
		"of this mull":    {Reserved: true, Running: true, Started: noon, CostUSD: 1},
	} {
		if err := safefile.Write(jobs.File(seedID), jsondoc.Marshal(job)); err != nil {
			t.Fatal(err)
		}
	}
	if got := reserve(t, b, Tune, 100).LimitUSD(); got != 7.75 {
		t.Errorf("$%v are left", got)
	}
}

// pricedModel charges the same for every answer, and notes the caps that it was given.
type pricedModel struct {
	usd  float64
	caps []float64
}

func (m *pricedModel) Ask(_ context.Context, _ host.Question, limits host.Limits, _ any) (host.Usage, error) {
	m.caps = append(m.caps, limits.BudgetUSD)
	return host.Usage{Started: true, CostUSD: m.usd}, nil
}

func TestAnUnattendedAskerLeavesOthersTheirShare(t *testing.T) {
	b := newBudget(t)
	reserve(t, b, Expand, 8)
	model := &pricedModel{usd: 1}
	asker := b.Asker(model, Call{Purpose: Tune, Unattended: true}, 5)
	var err error
	for i := 0; i < 5 && err == nil; i++ {
		err = asker.Ask(t.Context(), host.Question{}, nil)
	}
	if !errors.Is(err, host.ErrOverBudget) || len(model.caps) != 2 || model.caps[0] != 2 || model.caps[1] != 1 {
		t.Errorf("asked with the caps %v, and ended with %v", model.caps, err)
	}
}
