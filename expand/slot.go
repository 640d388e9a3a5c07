package expand

import (
	"errors"
	"fmt"
	"os"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// failuresKeptFor is how long the file of a failed job stays if nobody clears it.
const failuresKeptFor = 30 * 24 * time.Hour

// slot is a worker's place among the background runs: its job's file, its lock and its share of the day's budget.
type slot struct {
	// jobs cannot move while the lock is held.
	jobs        jobsFolder
	seedID      string
	lock        *os.File
	reservation *budget.Reservation
}

// claimSlot takes a place within the limits for this process. job has the run's step and cost so far.
// If the claim succeeds, job is filled in, and the caller must settle the reservation and release the slot.
func claimSlot(request Request, job *Job) (*slot, error) {
	s := &slot{seedID: request.Seed.ID}
	err := changeJobs(request.Dirs.State, func(jobs jobsFolder) error {
		s.jobs = jobs
		return s.claim(request, job)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *slot) claim(request Request, job *Job) error {
	if err := s.jobs.clear(s.seedID, request.budget()); err != nil {
		return err
	}
	running := countRunning(s.jobs.readAll())
	if running == 0 {
		safefile.RemoveOlder(string(s.jobs.JobsFolder), failuresKeptFor)
	}
	if err := checkLimits(request.Config, running, job.charge()); err != nil {
		return err
	}

	call := request.newCall()
	call.CostUSD = job.CostUSD
	call.Tokens = job.Tokens
	reservation, err := request.budget().Reserve(call, request.Config.Number(config.BackgroundCost))
	if err != nil {
		return err
	}
	s.reservation = reservation

	job.Running = true
	job.Started = call.Time
	job.BudgetUSD = reservation.LimitUSD()
	job.PID = os.Getpid()
	if err := s.occupy(*job); err != nil {
		_ = reservation.Cancel()
		return err
	}
	return nil
}

func countRunning(jobs map[string]storedJob) int {
	running := 0
	for _, job := range jobs {
		if job.Running {
			running++
		}
	}
	return running
}

func checkLimits(settings config.Config, running int, spentUSD float64) error {
	const howToRaise = "to raise the limit: mull config set %s NUMBER"
	if running >= int(settings.Number(config.BackgroundRuns)) {
		err := fmt.Errorf("the background is full, with %s going", text.Count(running, "run"))
		return hint.Add(err, howToRaise, config.BackgroundRuns)
	}
	if spentUSD >= settings.Number(config.BackgroundCost) {
		err := errors.New("this run has already cost more than a background run may")
		return hint.Add(err, howToRaise, config.BackgroundCost)
	}
	return nil
}

// occupy shows other processes that the job is running.
func (s *slot) occupy(job Job) error {
	lock, err := safefile.Hold(s.jobs.Lock(s.seedID))
	if err != nil {
		return err
	}
	if err := s.save(job); err != nil {
		_ = lock.Close()
		return err
	}
	s.lock = lock
	return nil
}

func (s *slot) save(job Job) error { return s.jobs.save(s.seedID, job) }

// release gives up the place. It leaves a file only for a job that failed.
func (s *slot) release(job Job) {
	defer s.lock.Close()
	if job.Failure == "" {
		_ = os.Remove(s.jobs.File(s.seedID))
		return
	}
	_ = s.save(job)
}
