package state

import "mull/internal/files/safefile"

// Jobs has a file and a lock for each background run.
// It is format 1's folder for as long as a run that an earlier mull started there goes on.
func (f Folder) Jobs() string {
	if safefile.Exists(f.oldJobs()) {
		return f.oldJobs()
	}
	return f.newJobs()
}

func (f Folder) oldJobs() string { return f.path("background") }
func (f Folder) newJobs() string { return f.path("activity", "background") }

// JobsLock is held while a background run takes its place. Call Jobs only after taking it.
func (f Folder) JobsLock() string { return f.path("activity", "background.lock") }

// Costs has a file for each month, with a line for each call of a model.
func (f Folder) Costs() string { return f.path("activity", "costs") }

// Reservations has a file for each unattended call that is under way.
func (f Folder) Reservations() string { return f.path("activity", "reserved") }

// BudgetLock is held while money is reserved or a reservation is settled.
func (f Folder) BudgetLock() string { return f.path("activity", "budget.lock") }
