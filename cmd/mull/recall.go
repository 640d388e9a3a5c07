package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// recallFlags are those of "mull recall".
type recallFlags struct{ asOf, session, mute, unmute string }

func (c *cli) recallCommand() *cobra.Command {
	var f recallFlags
	cmd := &cobra.Command{
		Use:   "recall TEXT",
		Short: "Preview what a prompt would be given",
		Args:  cobra.ArbitraryArgs,
		Long: `Show exactly what the hook would add to a prompt: the lessons and past tasks that bear on it.
Nothing is recorded. With --all, it shows that for each project.`,
		Example: `  mull recall the cart total is off by a cent
  mull recall --mute 3f2a9c1e
  mull config set recall lessons --project .`,
	}
	cmd.Flags().StringVar(&f.asOf, "as-of", "", "ask at this `TIME`, seeing nothing later")
	cmd.Flags().StringVar(&f.session, "session", "", "ask as the session with this `ID` would")
	cmd.Flags().StringVar(&f.mute, "mute", "", "never again recall the task, fix or lesson with this `ID`")
	cmd.Flags().StringVar(&f.unmute, "unmute", "", "take that back for this `ID`")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) error {
		query, err := f.query(args, w.Clock.Now())
		if err != nil {
			return misuse(err)
		}
		fresh, err := w.Refresh(ctx, c.all)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return c.mute(ctx, fresh, cmp.Or(f.mute, f.unmute), f.mute != "")
		}
		query.Session, err = wholeSessionID(ctx, fresh, f.session)
		if err != nil {
			return err
		}
		if c.all {
			return c.recallEverywhere(ctx, w, fresh, query)
		}
		recaller, memory := recallerOf(ctx, fresh)
		c.printAnswer(recaller.Ask(ctx, memory, query))
		return nil
	})
	return cmd
}

// recallerOf brings a project's memory up to date, and warns of what cannot be read.
func recallerOf(ctx context.Context, in *app.App) (recall.Recaller, *recall.Memory) {
	recaller := in.Recall()
	memory, err := recaller.Refresh(ctx)
	_, mutedErr := recaller.Muted()
	warn(err, mutedErr)
	return recaller, memory
}

func (f recallFlags) query(args []string, now time.Time) (recall.Query, error) {
	requests := countGiven(f.mute, f.unmute) + min(len(args), 1)
	if requests != 1 {
		err := errors.New("give one of a prompt, --mute and --unmute")
		return recall.Query{}, hint.Add(err, "usage: mull recall TEXT")
	}
	if len(args) == 0 && countGiven(f.asOf, f.session) > 0 {
		warn(errors.New("--session and --as-of change nothing here: a mute holds in every session and at every time"))
	}
	query := recall.Query{Prompt: strings.Join(args, " "), Now: now, Replay: f.asOf != ""}
	var err error
	if query.Replay {
		query.Now, err = parseMoment(f.asOf)
	}
	return query, err
}

var momentLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime,
	"2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly,
}

// parseMoment reads a local or zoned time, or Unix seconds.
func parseMoment(written string) (time.Time, error) {
	// A smaller number is more likely a date without its dashes, and a larger one milliseconds.
	const fewestSeconds, mostSeconds = 1e8, 1e11
	for _, layout := range momentLayouts {
		if moment, err := time.ParseInLocation(layout, strings.TrimSpace(written), time.Local); err == nil {
			return moment, nil
		}
	}
	seconds, err := strconv.ParseFloat(written, 64)
	if err == nil && seconds > fewestSeconds && seconds < mostSeconds {
		return time.UnixMilli(int64(math.Round(seconds * 1000))), nil
	}
	err = fmt.Errorf("%q is no time", written)
	return time.Time{}, hint.Add(err, `write it like 2026-03-31, "2026-03-31 14:05" or 2026-03-31T14:05:00Z`)
}

// wholeSessionID completes an id. One that the index does not have is taken for a session that has just begun.
func wholeSessionID(ctx context.Context, in *app.App, id string) (whole string, err error) {
	if id == "" {
		return "", nil
	}
	err = in.History.Read(ctx, func(ix *history.Index) error {
		session, err := ix.Session(id)
		whole = session.ID
		return err
	})
	if errors.Is(err, history.ErrNoSession) {
		warn(fmt.Errorf("%w, so it is taken for a new one", err))
		return id, nil
	}
	return whole, err
}

// mute acts in each project in view that knows the id.
func (c *cli) mute(ctx context.Context, current *app.App, id string, mute bool) error {
	projects, err := current.Each(ctx, c.all)
	what := ""
	for _, each := range projects {
		recaller, _ := recallerOf(ctx, each)
		named, muteErr := recaller.Mute(ctx, id, mute)
		if muteErr == nil {
			what = named
		}
		err = cmp.Or(err, muteErr)
	}
	switch {
	case what == "":
		return err
	case c.json:
		printJSON(map[string]any{"id": id, "muted": mute})
	case mute:
		printText("Muted " + what + ".")
	default:
		printText("No longer muted: " + what + ".")
	}
	return nil
}

func (c *cli) printAnswer(answer recall.Answer) {
	if c.json {
		printJSON(answer)
		return
	}
	note := fmt.Sprintf("%s, about %s.", answer.Found(), text.Count(answer.Tokens, "token"))
	if answer.Text == "" {
		note = "Nothing would be added: " + answer.Silent + "."
	} else {
		printProse(answer.Text)
	}
	if answer.Advice != nil && answer.Novel {
		note += " The task is novel: unlike any in this project."
	}
	fmt.Fprintln(os.Stderr, note)
}
