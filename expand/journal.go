package expand

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

const maxJournalRead = 64 * safefile.MB

// These are the kinds of journal entry.
const (
	userSpoke      = "user"
	toolCalled     = "tool"
	toolAllowed    = "allowed"
	userAsked      = "asked"
	userAnswered   = "answered"
	sentBack       = "sent_back"
	planHandedOver = "plan"
	planAdopted    = "adopted"
	turnEnded      = "idle"
	requestFailed  = "failure"
	costReported   = "cost"
)

// journalEntry is one line of a run's journal. Hooks append them; mull follows
// them, and later hooks read them for the state of the run.
type journalEntry struct {
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	// Plan is the hash of the plan that was handed over.
	Plan    string  `json:"plan,omitempty"`
	CostUSD float64 `json:"cost_usd,omitempty"`
}

func (f folder) note(entry journalEntry) error {
	return safefile.Append(f.journal(), jsondoc.Marshal(entry))
}

// readJournal returns the whole lines from offset on, and the offset after them.
func (f folder) readJournal(offset int64) ([]journalEntry, int64) {
	file, err := os.Open(f.journal())
	if err != nil {
		return nil, offset
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, maxJournalRead))
	// A hook may be in the middle of writing the last line.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	var entries []journalEntry
	for line := range bytes.Lines(data) {
		var entry journalEntry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, offset + int64(len(data))
}

// guarded reports whether the guard has allowed the call with that id or, given "", whether any hook has run.
func (f folder) guarded(callID string) bool {
	entries, _ := f.readJournal(0)
	return slices.ContainsFunc(entries, func(entry journalEntry) bool {
		if callID == "" {
			// mull writes the first of these itself, and the second comes from no hook.
			return entry.Kind != planAdopted && entry.Kind != costReported
		}
		return entry.Kind == toolAllowed && entry.Text == callID
	})
}

// progress returns the feedback rounds since the user last spoke, and the hash of the last plan that they were given.
func (f folder) progress() (rounds int, knownPlan string) {
	entries, _ := f.readJournal(0)
	for _, entry := range entries {
		switch entry.Kind {
		case userSpoke:
			rounds = 0
		case sentBack:
			rounds++
		case planHandedOver, planAdopted:
			knownPlan = entry.Plan
		}
	}
	return rounds, knownPlan
}
