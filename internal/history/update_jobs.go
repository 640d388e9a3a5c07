package history

import (
	"context"
	"runtime"
	"sync"
)

// transactionRecords bounds how much an update that is killed has to read again.
const transactionRecords = 30_000

// job reads one transcript. It runs beside the writer, and must not use the index.
type job struct {
	name string
	read func(send func(batch)) error
}

// runningJob has its error once batches is closed.
type runningJob struct {
	job
	batches chan batch
	err     error
}

// fileWorkers is how many files are read at once. The one writer cannot keep up with more.
func fileWorkers() int { return min(runtime.GOMAXPROCS(0), 3) }

// readAll runs a few jobs at a time, and saves their batches in the order of the jobs.
func (u *update) readAll(workers int, jobs []job) {
	if len(jobs) == 0 {
		return
	}
	ctx, stop := context.WithCancel(u.ctx)
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()

	u.begin()
	uncommitted := 0
	for running := range startJobs(ctx, &group, workers, jobs) {
		for b := range running.batches {
			u.save(b)
			uncommitted += len(b.records)
			if uncommitted > transactionRecords {
				u.sumUpAndCommit()
				u.begin()
				uncommitted = 0
			}
			if u.err != nil {
				return
			}
		}
		u.report.Transcripts++
		if running.err != nil {
			u.problem(running.name, running.err)
		}
	}
	u.sumUpAndCommit()
}

// startJobs returns the jobs in their order, each as soon as it has a worker.
func startJobs(ctx context.Context, group *sync.WaitGroup, workers int, jobs []job) <-chan *runningJob {
	const jobsAhead, batchesAhead = 6, 2
	started := make(chan *runningJob, jobsAhead)
	busy := make(chan struct{}, workers)
	group.Go(func() {
		defer close(started)
		for _, j := range jobs {
			running := &runningJob{job: j, batches: make(chan batch, batchesAhead)}
			if !offer(ctx, busy, struct{}{}) {
				return
			}
			if !offer(ctx, started, running) {
				return
			}
			group.Go(func() {
				running.err = j.read(func(b batch) { offer(ctx, running.batches, b) })
				close(running.batches)
				<-busy
			})
		}
	})
	return started
}

// offer sends a value, and reports false if the context ends first.
func offer[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
