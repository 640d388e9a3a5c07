package history

import (
	"context"
	"errors"
	"os"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript"
)

// Tell indexes a session that has no transcript, from all its records so far.
func (s *Store) Tell(ctx context.Context, scope Scope, records []transcript.Told) error {
	u, err := s.newUpdate(Request{Scope: scope})
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, record := range records {
		record.Prompt = keep(record.Prompt, transcript.MaxMessageLength)
		lines.WriteString(record.Line())
	}
	// The file lasts only while it is read, so that the index is all that there is to forget.
	path := s.paths.ToldTranscript(records[0].Session)
	u.everyFile = append(u.walk(), transcript.Found{Path: path, Size: int64(lines.Len())})
	return s.write(ctx, func(ix *Index) error {
		if err := safefile.Write(path, []byte(lines.String())); err != nil {
			return err
		}
		err := u.run(ix)
		return errors.Join(err, os.RemoveAll(path))
	})
}
