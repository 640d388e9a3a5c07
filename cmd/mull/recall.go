package main

import (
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

// freshProject updates the index for this one project, and returns its stores.
func (w workspace) freshProject(ctx context.Context) (*app.App, error) {
	scope, err := w.freshScope(ctx, w.Scope())
	return w.In(scope.Project), err
}

func (a *cli) recallCommand() *cobra.Command {
	var asOf, session, mute, unmute string
	cmd := &cobra.Command{
		Use: "recall TEXT", Short: "Preview what a prompt would be given", Args: cobra.ArbitraryArgs,
		Long:    "Show exactly what the hook would add to a prompt: the lessons and past tasks that bear on it. Nothing is recorded.",
		Example: "  mull recall the cart total is off by a cent\n  mull recall --mute 3f2a9c1e\n  mull config set recall lessons --project .",
	}
	cmd.Flags().StringVar(&asOf, "as-of", "", "ask at this `TIME`, seeing nothing later")
	cmd.Flags().StringVar(&session, "session", "", "ask as the session with this `ID` would")
	cmd.Flags().StringVar(&mute, "mute", "", "never again recall the task, fix or lesson with this `ID`")
	cmd.Flags().StringVar(&unmute, "unmute", "", "take that back for this `ID`")
	cmd.RunE = a.with(func(w workspace, args []string) (err error) {
		q := recall.Query{Prompt: strings.Join(args, " "), Now: time.Now(), Replay: asOf != ""}
		if (len(args) == 0) == (mute+unmute == "") || mute != "" && unmute != "" {
			return misuse(hint.Add(errors.New("give one of a prompt, --mute and --unmute"), "usage: mull recall TEXT"))
		} else if q.Replay {
			if q.Now, err = parseMoment(asOf); err != nil {
				return misuse(err)
			}
		}
		ctx, stop := untilSignalled()
		defer stop()
		s, err := w.freshProject(ctx)
		if err != nil {
			return err
		}
		memory, err := s.Recall().Refresh(ctx)
		_, mutedErr := s.Recall().Muted()
		if warn(err, mutedErr); len(args) == 0 {
			return a.mute(s, memory, mute+unmute, mute != "")
		}
		if q.Session, err = wholeSessionID(ctx, s, session); err != nil {
			return err
		}
		a.printAnswer(s.Recall().Ask(ctx, memory, q))
		return nil
	})
	return cmd
}

func parseMoment(written string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.TrimSpace(written), time.Local); err == nil {
			return moment, nil
		}
	}
	if seconds, err := strconv.ParseFloat(written, 64); err == nil && seconds > 1e8 && seconds < 1e11 {
		return time.UnixMilli(int64(math.Round(seconds * 1000))), nil
	}
	return time.Time{}, hint.Add(fmt.Errorf("%q is no time", written), `write it like 2026-03-31, "2026-03-31 14:05" or 2026-03-31T14:05:00Z`)
}

// wholeSessionID takes one that the index does not have for a session that has only just begun.
func wholeSessionID(ctx context.Context, s *app.App, id string) (whole string, err error) {
	if id == "" {
		return "", nil
	}
	err = s.History.Read(ctx, func(ix *history.Index) error {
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

func (a *cli) mute(s *app.App, memory *recall.Memory, id string, mute bool) error {
	what, err := s.Recall().Mute(memory, id, mute)
	switch {
	case err != nil:
	case a.json:
		printJSON(map[string]any{"id": id, "muted": mute})
	case mute:
		printText("Muted " + what + ".")
	default:
		printText("No longer muted: " + what + ".")
	}
	return err
}

func (a *cli) printAnswer(answer recall.Answer) {
	if a.json {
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
