package budget

import (
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
)

// The purposes of a call.
const (
	Expand  = "expand"
	Enhance = "enhance"
	Ingest  = "ingest"
	Tune    = "tune"
)

// Call is one run of a host's program, as the ledger records it.
type Call struct {
	Time    time.Time `json:"time"`
	Purpose string    `json:"purpose"`
	Model   string    `json:"model"`
	Project string    `json:"project"`
	Seconds float64   `json:"seconds"`
	// CostUSD is the host's own estimate, and absent if it gave none.
	CostUSD float64 `json:"cost_usd,omitempty"`
	// Tokens are what the caps go by if there is no cost.
	Tokens int64 `json:"tokens,omitempty"`
	// Unattended calls count towards the daily cap.
	Unattended bool `json:"unattended,omitempty"`
}

func (c Call) charge() float64 { return host.Charge(c.CostUSD, c.Tokens) }

func (b Budget) ledger() jsondoc.MonthlyLog[Call] {
	return jsondoc.MonthlyLog[Call](b.State.Costs())
}

// Record adds to the ledger a call that had no reservation.
func (b Budget) Record(call Call) error {
	return b.ledger().Append(call.Time, call)
}

// Calls returns the calls that were made at or after since and are over, killed ones included.
func (b Budget) Calls(since time.Time) []Call {
	calls := b.ledger().Read(since, func(call Call) bool { return !call.Time.Before(since) })
	for id, s := range b.shares() {
		if !b.isUnderWay(id) && !s.Call.Time.Before(since) {
			calls = append(calls, s.Call)
		}
	}
	return calls
}

// unattendedToday returns the calls that count towards today's caps. A day is a local one.
func (b Budget) unattendedToday() []Call {
	year, month, day := b.Clock.Now().Local().Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.Local)
	tomorrow := midnight.AddDate(0, 0, 1)
	return b.ledger().Read(midnight, func(call Call) bool {
		return call.Unattended && !call.Time.Before(midnight) && call.Time.Before(tomorrow)
	})
}
