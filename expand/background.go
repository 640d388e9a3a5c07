package expand

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Job is a background run that is still going, or that failed. One that succeeds
// leaves only its plan, waiting on the seed.
type Job struct {
	Running bool      `json:"running"`
	Started time.Time `json:"started_at"`
	// Step is what the agent did last, and Failure why it gave no plan.
	Step      string  `json:"step,omitempty"`
	Failure   string  `json:"failure,omitempty"`
	CostUSD   float64 `json:"cost_usd"`
	BudgetUSD float64 `json:"budget_usd"`
	// Ended is when it failed. Partial is set if it had written a plan by then.
	Ended   time.Time `json:"ended_at,omitzero"`
	Partial bool      `json:"partial,omitempty"`
	PID     int       `json:"pid"`
	// died is set for a job whose worker is gone without a word, and so without a ledger entry.
	died bool
}

// jobsFolder has ID.json for each job, and ID.lock, which the worker holds for as long as
// it lives. A lock, unlike a process id, cannot be mistaken for alive after a restart.
type jobsFolder string

func jobsIn(stateDir string) jobsFolder { return jobsFolder(state.Open(stateDir).Jobs()) }

func (f jobsFolder) file(seedID string) string { return filepath.Join(string(f), seedID+".json") }
func (f jobsFolder) lock(seedID string) string { return filepath.Join(string(f), seedID+".lock") }

func (f jobsFolder) save(seedID string, job Job) error {
	return safefile.Write(f.file(seedID), jsondoc.Marshal(job))
}

func (f jobsFolder) read(seedID string) (Job, bool) {
	// The lock first: a worker writes its last word before it lets go.
	alive := safefile.Held(f.lock(seedID))
	var job Job
	data, err := os.ReadFile(f.file(seedID))
	if err != nil || json.Unmarshal(data, &job) != nil {
		return Job{}, false
	}
	if job.Running && !alive && !safefile.Held(f.lock(seedID)) {
		if info, err := os.Stat(f.file(seedID)); err == nil {
			job.Ended = info.ModTime()
		}
		job.Running, job.died, job.Failure = false, true, "it was killed, or the machine was restarted"
	}
	return job, true
}

// Jobs returns the background runs by seed id.
func Jobs(stateDir string) map[string]Job {
	folder, jobs := jobsIn(stateDir), map[string]Job{}
	files, _ := os.ReadDir(string(folder))
	for _, file := range files {
		if seedID, isJob := strings.CutSuffix(file.Name(), ".json"); isJob {
			if job, ok := folder.read(seedID); ok {
				jobs[seedID] = job
			}
		}
	}
	return jobs
}

var errAlreadyRunning = errors.New("this seed is being expanded in the background")

// ClearJob forgets the failure of a seed's last background run. It refuses while one is going.
func ClearJob(dirs config.Dirs, seedID string) error {
	folder := jobsIn(dirs.State)
	job, found := folder.read(seedID)
	switch {
	case !found:
		return nil
	case job.Running:
		return hint.Add(errAlreadyRunning, "wait for it, or run: mull expand %s --cancel", seedID)
	case job.died:
		_ = budget.Budget{State: dirs.Paths()}.Record(budget.Call{Time: job.Started, Purpose: "expand", CostUSD: job.CostUSD, Unattended: true})
	}
	_ = os.Remove(folder.file(seedID))
	return nil
}

// claimJob takes a place within the limits for this process, which must keep the returned file open.
func claimJob(dirs config.Dirs, settings config.Config, seedID string, soFar Job) (job Job, lock *os.File, err error) {
	const forgetAfter = 30 * 24 * time.Hour
	folder, now := jobsIn(dirs.State), time.Now()
	err = safefile.Locked(dirs.Paths().JobsLock(), func() error {
		if err := ClearJob(dirs, seedID); err != nil {
			return err
		}
		running, leftToday := 0, settings.Number(config.DailyCost)-budget.Budget{State: dirs.Paths()}.SpentUnattended()
		for _, other := range Jobs(dirs.State) {
			if other.Running {
				running, leftToday = running+1, leftToday-other.BudgetUSD
			} else if other.died && now.Sub(other.Started) < 24*time.Hour {
				leftToday -= other.CostUSD
			}
		}
		if running == 0 {
			safefile.RemoveOlder(string(folder), forgetAfter)
		}
		job = Job{Running: true, Started: now, Step: soFar.Step, CostUSD: soFar.CostUSD, PID: os.Getpid(), BudgetUSD: math.Min(settings.Number(config.BackgroundCost), leftToday)}
		if err := checkLimits(settings, running, job); err != nil {
			return err
		}
		if err := os.MkdirAll(string(folder), safefile.DirMode); err != nil {
			return err
		}
		if lock, err = safefile.Hold(folder.lock(seedID)); err != nil {
			return err
		}
		return folder.save(seedID, job)
	})
	return job, lock, err
}

func checkLimits(settings config.Config, running int, job Job) error {
	raise := func(err error, setting string) error {
		return hint.Add(err, "to raise the limit: mull config set %s NUMBER", setting)
	}
	switch {
	case running >= int(settings.Number(config.BackgroundRuns)):
		return raise(fmt.Errorf("the background is full, with %s going", text.Count(running, "run")), config.BackgroundRuns)
	case job.CostUSD >= settings.Number(config.BackgroundCost):
		return raise(errors.New("this run has already cost more than a background run may"), config.BackgroundCost)
	case job.BudgetUSD-job.CostUSD < 1e-4:
		return raise(fmt.Errorf("today's %s for unattended runs is spent or taken", text.Dollars(settings.Number(config.DailyCost))), config.DailyCost)
	}
	return nil
}

// ErrNoJob means that there was nothing to cancel.
var ErrNoJob = errors.New("this seed has no background run going")

// CancelJob stops a seed's background run and waits until it is gone.
func CancelJob(stateDir, seedID string) error {
	const patience, poll = 10 * time.Second, 10 * time.Millisecond
	folder := jobsIn(stateDir)
	job, _ := folder.read(seedID)
	if !job.Running || job.PID <= 1 {
		return ErrNoJob
	}
	_ = syscall.Kill(job.PID, syscall.SIGTERM)
	for start := time.Now(); safefile.Held(folder.lock(seedID)); time.Sleep(poll) {
		if time.Since(start) > patience {
			return fmt.Errorf("the background run (process %d) did not stop", job.PID)
		}
	}
	return nil
}
