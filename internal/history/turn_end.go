package history

import (
	"context"
	"time"

	"mull/internal/host/transcript"
)

// IsMidTurn reports whether the agent of a transcript is still at work: its last act is no reply.
func (s *Store) IsMidTurn(path string) bool {
	last, _ := s.lastAct(path, &transcript.Cursor{}) // One that is gone has ended.
	return last == transcript.Call || last == transcript.Result
}

// AwaitReply returns once a transcript ends in a reply, or ctx has ended.
// Claude Code reports the end of a turn before it writes that, and the turn would be read as unfinished.
func (s *Store) AwaitReply(ctx context.Context, path string) {
	const pause = 25 * time.Millisecond
	var cursor transcript.Cursor
	for ctx.Err() == nil {
		if last, err := s.lastAct(path, &cursor); err != nil || last == transcript.Reply {
			return
		}
		time.Sleep(pause)
	}
}

// lastAct returns the kind of the last thing that was said or done after the cursor, which it moves on.
func (s *Store) lastAct(path string, cursor *transcript.Cursor) (last transcript.Kind, err error) {
	const tail = 256 << 10
	err = s.Transcripts().Follow(path, cursor, tail, func(e transcript.Event) {
		switch e.Kind {
		case transcript.Call, transcript.Result, transcript.Reply, transcript.Message, transcript.Interrupt:
			last = e.Kind
		}
	})
	return last, err
}
