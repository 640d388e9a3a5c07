package state

import (
	"path/filepath"

	"mull/internal/files/safefile"
)

// JobsFolder has a file and a lock for each background run, by the id of its seed.
type JobsFolder string

// File says how a run stands.
func (f JobsFolder) File(seedID string) string { return filepath.Join(string(f), seedID+".json") }

// Lock is held by a run's worker for as long as it lives.
// A lock, unlike a process id, cannot be mistaken for alive after a restart.
func (f JobsFolder) Lock(seedID string) string { return filepath.Join(string(f), seedID+".lock") }

// SeedIDs returns those that have a File.
func (f JobsFolder) SeedIDs() []string { return recordsInside(string(f)) }

// Jobs is format 1's folder for as long as a run that an earlier mull started there goes on.
func (f Folder) Jobs() JobsFolder {
	if safefile.Exists(f.oldJobs()) {
		return JobsFolder(f.oldJobs())
	}
	return JobsFolder(f.newJobs())
}

func (f Folder) oldJobs() string { return f.path("background") }
func (f Folder) newJobs() string { return f.path("activity", "background") }

// JobsLock is held while a background run takes its place. Call Jobs only after taking it.
func (f Folder) JobsLock() string { return f.path("activity", "background.lock") }

// Costs has a file for each month, with a line for each call of a model.
func (f Folder) Costs() string { return f.path("activity", "costs") }

func (f Folder) reservations() string { return f.path("activity", "reserved") }

// Reservation holds the share of the day that an unattended call has taken, while it is under way.
func (f Folder) Reservation(id string) string { return filepath.Join(f.reservations(), id+".json") }

// ReservationLock is held by that call's process.
func (f Folder) ReservationLock(id string) string { return filepath.Join(f.reservations(), id+".lock") }

// ReservationIDs returns those that have a Reservation.
func (f Folder) ReservationIDs() []string { return recordsInside(f.reservations()) }

// BudgetLock is held while money is reserved or a reservation is settled.
func (f Folder) BudgetLock() string { return f.path("activity", "budget.lock") }
