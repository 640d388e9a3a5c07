package history

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/host/transcript"
)

// A batch ends at either limit, which bounds memory.
const (
	batchRecords = 1000
	batchBytes   = 8 << 20
)

// batch is a run of one transcript's facts, with the progress after them.
type batch struct {
	source source
	header transcript.Header
	place  place
	// path is empty for a transcript in a checkpoint.
	path    string
	bytes   int64
	skipped transcript.Skipped
	records []*facts
	// fixReplies and fixedBy amend earlier signals: a fix gains the agent's words, and an error its fix.
	fixReplies map[int64]string
	fixedBy    map[int64]int64
	// falseAlarms are errors whose line a passing run has since printed too.
	falseAlarms []signalRow
	name        string
	todos       []transcript.Todo
}

// reader is a transcript in a file or in git.
type reader interface {
	Next(emit func(transcript.Event)) error
	Header() transcript.Header
	Cursor() transcript.Cursor
	Offset() int64
}

func (u *update) newExtractor(at place, session string, r reader) *extractor {
	return &extractor{
		progress:    progress{Place: at},
		library:     u.store.transcripts,
		isForgotten: u.forgotten.recordsOf(at.Project),
		keptKey:     u.keptKey,
		header: func() transcript.Header {
			header := r.Header()
			header.Session = session
			return header
		},
	}
}

// read sends the rest of a transcript in batches.
func (e *extractor) read(ctx context.Context, r reader, s source, send func(batch)) error {
	for ctx.Err() == nil {
		err := e.fillBatch(r)
		if r.Header().Own {
			send(batch{source: s})
			return nil
		}
		isLast := errors.Is(err, io.EOF)
		send(e.cutBatch(r.Cursor(), s, isLast))
		if isLast {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *extractor) fillBatch(r reader) error {
	start := r.Offset()
	follow := e.follow
	for len(e.batch.records) < batchRecords && r.Offset()-start < batchBytes {
		if err := r.Next(follow); err != nil {
			return err
		}
	}
	return nil
}

// cutBatch ends the batch. Only the last has the source's stamp,
// so that the next update goes on if this one is killed.
func (e *extractor) cutBatch(cursor transcript.Cursor, s source, isLast bool) batch {
	b := e.batch
	b.bytes = cursor.Offset - e.Cursor.Offset
	b.skipped = cursor.Skipped.Minus(e.Cursor.Skipped)
	e.batch = batch{}
	e.record = nil
	e.Cursor = cursor
	e.Cursor.Header = e.header()

	saved := e.progress
	saved.Cursor.Branch = keep(saved.Cursor.Branch, nameLength)
	s.Session = keyOf(saved.Cursor.Session)
	s.Skipped = cursor.Skipped
	s.State = string(jsondoc.Marshal(saved))
	if !isLast {
		s.Stamp = 0
	}

	b.source = s
	b.header = saved.Cursor.Header
	b.place = e.Place
	b.path = e.path
	b.todos = slices.Clone(e.Todos)
	return b
}

// resume goes on from saved progress, and takes from the transcript the texts that it only points to.
func (e *extractor) resume(from progress, file *transcript.File) {
	e.progress = from
	file.Reread(from.Cursor.LastReply, func(event transcript.Event) {
		if event.Kind == transcript.Reply && !e.isForgotten(keyOf(event.Record), millisOf(event.Time)) {
			e.Dialogue.Reply = strings.Clone(event.Text)
		}
	})
	for _, pending := range e.Pending {
		if pending.Category != transcript.Shell {
			continue
		}
		file.Reread(pending.Offset, func(event transcript.Event) {
			if event.Kind == transcript.Call && event.CallID == pending.ID {
				pending.Command = strings.Clone(event.Command)
			}
		})
	}
}
