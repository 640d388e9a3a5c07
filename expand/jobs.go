package expand

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
)

// Job is a background run that is still going, or that failed. One that succeeds
// leaves only its plan, waiting on the seed.
type Job struct {
	Running bool      `json:"running"`
	Started time.Time `json:"started_at"`
	// Step is what the agent did last, and Failure why it gave no plan.
	Step    string  `json:"step,omitempty"`
	Failure string  `json:"failure,omitempty"`
	CostUSD float64 `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens    int64   `json:"tokens,omitempty"`
	BudgetUSD float64 `json:"budget_usd"`
	// Ended is when it failed. Partial is set if it had written a plan by then.
	Ended   time.Time `json:"ended_at,omitzero"`
	Partial bool      `json:"partial,omitempty"`
	PID     int       `json:"pid"`
}

func (j Job) charge() float64 { return host.Charge(j.CostUSD, j.Tokens) }

// storedJob is a job as its file has it.
type storedJob struct {
	Job
	// Reserved is set if the run took a reservation in the budget. The runs of an earlier mull took none.
	Reserved bool `json:"reserved"`
	// died is set if the worker is gone, and did not say how the run ended.
	died bool
}

// jobsFolder reads and writes the files of the jobs.
type jobsFolder struct{ state.JobsFolder }

// jobsToRead returns the folder without taking its lock, so that looking never waits or writes.
// A migration may move the folder meanwhile, but only while no job is running.
func jobsToRead(stateDir string) jobsFolder { return jobsFolder{state.Open(stateDir).Jobs()} }

// changeJobs calls change while no other process can add or clear a job, or move the folder.
func changeJobs(stateDir string, change func(jobsFolder) error) error {
	// Open comes first, because its migration may take the same lock.
	paths := state.Open(stateDir)
	return safefile.Locked(paths.JobsLock(), func() error { return change(jobsFolder{paths.Jobs()}) })
}

func (f jobsFolder) hasWorker(seedID string) bool { return safefile.Held(f.Lock(seedID)) }

func (f jobsFolder) read(seedID string) (job storedJob, found bool) {
	// A worker may end or start while its file is read, so look for it both before and after.
	hadWorker := f.hasWorker(seedID)
	data, err := os.ReadFile(f.File(seedID))
	if err != nil || json.Unmarshal(data, &job) != nil {
		return storedJob{}, false
	}
	if !job.Running || hadWorker || f.hasWorker(seedID) {
		return job, true
	}
	job.died = true
	job.Running = false
	job.Failure = "it was killed, or the machine was restarted"
	if info, err := os.Stat(f.File(seedID)); err == nil {
		job.Ended = info.ModTime()
	}
	return job, true
}

// readAll returns the jobs by seed id.
func (f jobsFolder) readAll() map[string]storedJob {
	jobs := map[string]storedJob{}
	for _, seedID := range f.SeedIDs() {
		if job, found := f.read(seedID); found {
			jobs[seedID] = job
		}
	}
	return jobs
}

func (f jobsFolder) save(seedID string, job Job) error {
	return safefile.Write(f.File(seedID), jsondoc.Marshal(storedJob{Job: job, Reserved: true}))
}

// Jobs returns the background runs by seed id.
func Jobs(stateDir string) map[string]Job {
	jobs := map[string]Job{}
	for seedID, stored := range jobsToRead(stateDir).readAll() {
		jobs[seedID] = stored.Job
	}
	return jobs
}

// ClearJob forgets the failure of a seed's last background run. It refuses while one is going.
func ClearJob(dirs config.Dirs, seedID string) error {
	if _, found := jobsToRead(dirs.State).read(seedID); !found {
		return nil
	}
	return changeJobs(dirs.State, func(jobs jobsFolder) error {
		return jobs.clear(seedID, budget.Budget{State: dirs.Paths()})
	})
}

// clear must be called inside changeJobs.
func (f jobsFolder) clear(seedID string, costs budget.Budget) error {
	job, found := f.read(seedID)
	if !found {
		return nil
	}
	if job.Running {
		err := errors.New("this seed is being expanded in the background")
		return hint.Add(err, "wait for it, or run: mull expand %s --cancel", seedID)
	}
	// The file of such a job is the only record of its cost.
	if job.died && !job.Reserved {
		_ = costs.Record(budget.Call{Time: job.Started, Purpose: budget.Expand, CostUSD: job.CostUSD, Unattended: true})
	}
	_ = os.Remove(f.File(seedID))
	return nil
}

// ErrNoJob means that there was nothing to cancel.
var ErrNoJob = errors.New("this seed has no background run going")

// CancelJob stops a seed's background run and waits until it is gone.
func CancelJob(stateDir, seedID string) error {
	const (
		patience = 10 * time.Second
		pause    = 10 * time.Millisecond
	)
	jobs := jobsToRead(stateDir)
	job, _ := jobs.read(seedID)
	// A signal to an id below 2 would reach other processes.
	if !job.Running || job.PID <= 1 {
		return ErrNoJob
	}
	_ = syscall.Kill(job.PID, syscall.SIGTERM)
	waited := clock.Stopwatch()
	for jobs.hasWorker(seedID) {
		if waited() > patience {
			return fmt.Errorf("the background run (process %d) did not stop", job.PID)
		}
		time.Sleep(pause)
	}
	return nil
}
