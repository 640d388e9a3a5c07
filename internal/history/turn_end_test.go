package history

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

func TestAwaitReplyWaitsOnlyForOneThatIsLate(t *testing.T) {
	const (
		turn     = "> Round once\n$ git commit -am x"
		late     = 300 * time.Millisecond
		patience = time.Second
	)
	for name, c := range map[string]struct {
		atFirst, later string
		want           time.Duration
	}{
		"written already":  {turn + "\n< Done.", turn + "\n< Done.", 0},
		"late":             {turn, turn + "\n< Done.", late},
		"the prompt alone": {"> Round once", turn + "\n< Done.", late},
		"never written":    {turn, turn, patience},
		"no transcript":    {"", turn, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			session := scripted.Session{ID: scripted.IDFor(name), Dir: shop.Project, Start: time.Now()}
			path := s.transcriptPath(session.ID)
			written := 0
			growTo := func(script string) {
				whole, err := session.Transcript(script)
				must(t, err)
				must(t, safefile.Append(path, whole[written:]))
				written = len(whole)
			}
			if c.atFirst != "" {
				growTo(c.atFirst)
			}
			// The clock of this test moves only when everything waits.
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				start := time.Now()
				waited := make(chan time.Duration, 1)
				go func() {
					s.AwaitReply(ctx, path)
					waited <- time.Since(start)
				}()
				time.Sleep(late - time.Millisecond)
				growTo(c.later)
				if got := <-waited; got < c.want || got > c.want+50*time.Millisecond {
					t.Errorf("it waited %s, want %s", got, c.want)
				}
			})
		})
	}
}
