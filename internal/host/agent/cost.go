package agent

import (
	"fmt"
	"path/filepath"
	"time"

	"mull/internal/files/jsondoc"
)

// Call is one run of claude, as recorded in the ledger.
type Call struct {
	Time    time.Time `json:"time"`
	Purpose string    `json:"purpose"`
	Model   string    `json:"model"`
	Project string    `json:"project"`
	Seconds float64   `json:"seconds"`
	// CostUSD is claude's own estimate, and absent if it gave none.
	CostUSD float64 `json:"cost_usd,omitempty"`
	// Unattended calls count towards the daily cap.
	Unattended bool `json:"unattended,omitempty"`
}

func ledger(stateDir string) jsondoc.MonthlyLog[Call] {
	return jsondoc.MonthlyLog[Call](filepath.Join(stateDir, "costs"))
}

// Record adds a call to the ledger in the state folder.
func Record(stateDir string, call Call) error { return ledger(stateDir).Append(call.Time, call) }

// Calls returns those made at or after since.
func Calls(stateDir string, since time.Time) []Call {
	return ledger(stateDir).Read(since, func(call Call) bool { return !call.Time.Before(since) })
}

// SpentUnattended is what unattended calls have cost on now's day, in local time: all, or those of one purpose.
func SpentUnattended(stateDir string, now time.Time, purpose string) (total float64) {
	year, month, day := now.Local().Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.Local)
	for _, call := range Calls(stateDir, midnight) {
		if call.Unattended && (purpose == "" || call.Purpose == purpose) && call.Time.Before(midnight.AddDate(0, 0, 1)) {
			total += call.CostUSD
		}
	}
	return total
}

// Dollars writes a cost for people.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}
