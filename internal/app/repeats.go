package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"mull/internal/app/repeats"
	"mull/internal/files/safefile"
	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/text"
)

// ListRepeats returns those of the project or of all, the best first. It calls no model.
func (a *App) ListRepeats(ctx context.Context, all bool) ([]repeats.Item, error) {
	projects, err := a.refreshEach(ctx, all)
	if err != nil {
		return nil, err
	}
	var lists [][]repeats.Item
	for _, each := range projects {
		survey, err := each.Repeats().Survey(ctx)
		if err != nil {
			return nil, err
		}
		established := slices.DeleteFunc(survey.Items, func(item repeats.Item) bool { return !item.IsEstablished() })
		lists = append(lists, each.Repeats().Standing(established))
	}
	return bestOfEachFirst(lists), nil
}

// bestOfEachFirst takes the first of every list, then the second, and so on. Sorting by sessions alone
// would lose each project's own order, in which a close repeat comes before a loose one.
func bestOfEachFirst(lists [][]repeats.Item) []repeats.Item {
	merged := []repeats.Item{}
	for rank := 0; ; rank++ {
		var peers []repeats.Item
		for _, list := range lists {
			if rank < len(list) {
				peers = append(peers, list[rank])
			}
		}
		if len(peers) == 0 {
			return merged
		}
		slices.SortStableFunc(peers, func(a, b repeats.Item) int { return cmp.Compare(b.Sessions, a.Sessions) })
		merged = append(merged, peers...)
	}
}

// RepeatsAsker returns an asker with the model and the cost cap that the settings give a reading for repeats.
func (a *App) RepeatsAsker() *budget.Asker {
	call := budget.Call{Purpose: budget.Ingest, Model: a.ModelConfig().Get(config.RepeatsModel), Project: a.Project.Identity}
	return a.Budget().Asker(a.Host.ModelAt(a.place()), call, a.Config.Number(config.RepeatsCost))
}

// readRepeats has a model read the new messages, if there are so many, and suggests what it finds.
func (a *App) readRepeats(ctx context.Context, asker *budget.Asker, fewest int, report *repeats.Report) error {
	request := repeats.Request{Asker: asker, Price: a.Host.PriceOf(asker.Model), Files: a.instructionFiles(), Fewest: fewest}
	request.Replay = a.ReplayTriggers
	readBefore, foundBefore := report.Read, len(report.Found)
	err := a.Ingest().Alone(ctx, func() error { return a.Repeats().Read(ctx, request, report) })
	if err != nil || report.Read == readBefore {
		return err
	}
	a.proposeForKept(report.Found[foundBefore:])
	_, err = a.Suggest().Refresh(ctx)
	return err
}

// proposeForKept has a trigger wait in the Lessons tab if its rule is kept already, and so gets no seed.
func (a *App) proposeForKept(found []repeats.Item) {
	listing := a.Lessons.Scan()
	for _, item := range found {
		kept, isKept := listing.Linked(item.KeptAs)
		if item.Trigger != nil && item.KeptAs != "" && isKept && kept.Trigger == nil {
			a.Listener.Warn(a.proposeTrigger(kept, item.Trigger))
		}
	}
}

// ReadingOffer is what it would take for a model to read a project's messages.
type ReadingOffer struct {
	// Reader names the model in words that fit into a sentence.
	Reader   string
	Messages int
	// Estimate is never above the cap. It is in tokens where the host reports no cost.
	Estimate string
}

// OfferReading returns the offer, unless the user has decided on it or there is too little to read. It opens no index.
func (a *App) OfferReading() (ReadingOffer, bool) {
	unread := a.Repeats().Watch().Unread
	isRunning := safefile.Held(a.Dirs.Paths().IngestLock(a.Project.Identity))
	if unread.Sessions < repeat.FewestSessions || isRunning || !a.Repeats().IsUndecided() {
		return ReadingOffer{}, false
	}
	if _, err := a.Host.Find(); err != nil {
		return ReadingOffer{}, false
	}
	asker := a.RepeatsAsker()
	price := a.Host.PriceOf(asker.Model)
	estimateUSD := min(unread.Estimate(price, a.instructionFiles()), asker.BudgetUSD)
	offer := ReadingOffer{Reader: host.ModelInWords(asker.Model), Messages: unread.Messages, Estimate: text.Dollars(estimateUSD)}
	if price == host.NominalPrice {
		offer.Estimate = text.Spent(0, host.TokensFor(estimateUSD))
	}
	return offer, true
}

// DeclineReading records that the offer is not to be made again in this project.
func (a *App) DeclineReading() error { return a.Repeats().Decline() }

// backgroundVariable tells "mull lesson ingest" that nobody is watching it, so that a failure is kept to be told.
const backgroundVariable = "MULL_INGEST_IN_BACKGROUND"

// StartReading accepts the offer. The reading goes on in a process of its own, which outlives this one.
// The channel has how it ended.
func (a *App) StartReading() (<-chan error, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find mull's own program: %w", err)
	}
	cmd := exec.CommandContext(context.Background(), self, "lesson", "ingest", "--repeats",
		"--project", cmp.Or(a.Project.Dir, a.Project.Identity), "--base-dir", a.Dirs.Store)
	cmd.Env = append(os.Environ(), backgroundVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", self, err)
	}
	ended := make(chan error, 1)
	go func() {
		if err := cmd.Wait(); err != nil {
			ended <- cmp.Or(IngestFailure(a.Dirs, a.Project), err)
		}
		close(ended)
	}()
	return ended, nil
}

// NoticeRepeat returns the line for the user if a prompt says an unkept repeat again, and has the browser open on it.
func (a *App) NoticeRepeat(ctx context.Context, event host.HookEvent) (string, error) {
	words := event.Prompt.Words
	if event.Prompt.Kind == host.Command {
		_, words, _ = strings.Cut(words, " ")
	}
	if event.Unattended || event.Prompt.Kind == host.Notification {
		return "", nil
	}
	notice, err := a.Suggest().AfterPrompt(ctx, event.Session, host.BeforeOwnText(words))
	if err != nil || notice.Seed == "" {
		return "", err
	}
	line := fmt.Sprintf("mull: You have asked for this in %d sessions. Ctrl+G, then Ctrl+L, keeps it.", notice.Sessions)
	if notice.Sessions == 1 {
		line = "mull: You have asked for this before. Ctrl+G, then Ctrl+L, keeps it."
	}
	return line, a.announce(func(an *announced) { an.Subject = Subject{Seed: notice.Seed} })
}
