package history

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"mull/internal/files/jsondoc"
	"mull/internal/host/transcript"
)

// A batch bounds memory, and a transaction how much a killed update has to read again.
const (
	batchRecords       = 1000
	batchBytes         = 8 << 20
	transactionRecords = 30_000
)

// job reads one transcript. It runs beside the writer, and must not use the index.
type job struct {
	name string
	read func(send func(batch)) error
}

// reader is a transcript in a file or in git.
type reader interface {
	Next(emit func(transcript.Event)) error
	Header() transcript.Header
	Cursor() transcript.Cursor
	Offset() int64
}

func (u *update) newDigest(at place, session string, r reader) *digest {
	return &digest{
		progress: progress{Place: at}, ctx: u.ctx, forgotten: u.forgotten.recordsOf(at.Project),
		header: func() transcript.Header {
			header := r.Header()
			header.Session = session
			return header
		},
	}
}

func (d *digest) read(r reader, s source, send func(batch)) (err error) {
	follow := d.follow
	for err == nil && d.ctx.Err() == nil {
		for start := r.Offset(); err == nil && len(d.batch.records) < batchRecords && r.Offset()-start < batchBytes; {
			err = r.Next(follow)
		}
		if r.Header().Own {
			send(batch{source: s})
			return nil
		}
		send(d.cut(r.Cursor(), s, errors.Is(err, io.EOF)))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// cut ends the batch. Only the last has the source's stamp, so that an update that is killed earlier is taken up again.
func (d *digest) cut(cursor transcript.Cursor, s source, last bool) batch {
	b := d.batch
	b.bytes, b.skipped = cursor.Offset-d.Cursor.Offset, cursor.Skipped.Minus(d.Cursor.Skipped)
	cursor.Header = d.header()
	d.Cursor, d.batch, d.record = cursor, batch{}, nil

	saved := d.progress
	saved.Cursor.Branch = keep(cursor.Branch, nameLength)
	s.session, s.skipped, s.state = keyOf(cursor.Session), cursor.Skipped, string(jsondoc.Marshal(saved))
	if !last {
		s.stamp = 0
	}
	b.source, b.header, b.place, b.path, b.todos = s, saved.Cursor.Header, d.Place, d.path, slices.Clone(d.Todos)
	return b
}

// ingest runs a few jobs at a time, and writes their batches in the order of the jobs.
func (u *update) ingest(jobs []job) { u.ingestWith(min(runtime.GOMAXPROCS(0), 3), jobs) }

func (u *update) ingestWith(workers int, jobs []job) {
	if len(jobs) == 0 {
		return
	}
	ctx, stop := context.WithCancel(u.ctx)
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	u.script("BEGIN IMMEDIATE")
	uncommitted := 0
	for running := range start(ctx, &group, workers, jobs) {
		for b := range running.batches {
			u.save(b)
			if uncommitted += len(b.records); uncommitted > transactionRecords {
				u.commit()
				u.script("BEGIN IMMEDIATE")
				uncommitted = 0
			}
			if u.err != nil {
				return
			}
		}
		if u.report.Transcripts++; running.err != nil {
			u.problem(running.name, running.err)
		}
	}
	u.commit()
}

// runningJob has its error once batches is closed.
type runningJob struct {
	job
	batches chan batch
	err     error
}

func start(ctx context.Context, group *sync.WaitGroup, workers int, jobs []job) <-chan *runningJob {
	const jobsAhead, batchesAhead = 6, 2
	started, slots := make(chan *runningJob, jobsAhead), make(chan struct{}, workers)
	group.Go(func() {
		defer close(started)
		for _, j := range jobs {
			running := &runningJob{job: j, batches: make(chan batch, batchesAhead)}
			if !offer(ctx, slots, struct{}{}) || !offer(ctx, started, running) {
				return
			}
			group.Go(func() {
				running.err = j.read(func(b batch) { offer(ctx, running.batches, b) })
				close(running.batches)
				<-slots
			})
		}
	})
	return started
}

func offer[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// commit sums up the sessions that have changed, so that no reader sees one half done.
func (u *update) commit() {
	// Forks come last, since an empty one takes after its parent.
	for _, session := range column[int64](u.Index, "SELECT key FROM sessions WHERE key IN (SELECT value FROM json_each(?)) ORDER BY parent != ''", list(u.unsummed)) {
		if u.sumUp(session) {
			u.grown[session] = true
		}
	}
	u.unsummed = nil
	u.script("COMMIT")
}
