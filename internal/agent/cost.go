package agent

import (
	"fmt"
	"path/filepath"
	"time"

	"mull/internal/jsondoc"
	"mull/internal/safefile"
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
}

// Record adds a call to this month's ledger in the state folder.
func Record(stateDir string, call Call) error {
	const keptMonths = 24
	dir := filepath.Join(stateDir, "costs")
	defer safefile.KeepNewest(dir, keptMonths)
	return safefile.Append(filepath.Join(dir, call.Time.UTC().Format("2006-01")+".jsonl"), jsondoc.Marshal(call))
}

// Dollars writes a cost for people.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}
