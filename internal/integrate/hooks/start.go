package hooks

import (
	"context"
	"strings"
	"time"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/system/parallel"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// startSession gives the model the briefing, and the user a line on what is new.
func (h *hook) startSession(a *app.App, event host.HookEvent) host.HookReply {
	h.timer.Reset(catchUpTime + deadline)
	briefs := a.Config.Bool(config.Briefing)
	if briefs && a.BehindGit() {
		h.awaitGit(a, event)
	} else {
		defer h.requestUpdate(a, event)
	}
	a.NoteSessionStart(event)

	var reply host.HookReply
	var listing lessons.Listing
	if briefs {
		listing = a.Lessons.Scan()
		ctx, cancel := context.WithTimeout(context.Background(), deadline/4)
		defer cancel()
		reply.ToModel = a.BriefSession(ctx, listing, event.Session, event.Start)
	}
	if event.Unattended || event.Start == host.Compacted {
		return reply
	}
	reply.ToUser = lines(
		describeNews(a.News(event.Session, listing), len(listing.Problems)),
		keptRules(a, event),
		describeFailure(a.TakeIngestFailure()),
	)
	return reply
}

func startSubagent(a *app.App, event host.HookEvent) host.HookReply {
	if !a.Config.Bool(config.Briefing) {
		return host.HookReply{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline/4)
	defer cancel()
	return host.HookReply{ToModel: a.BriefSubagent(ctx, event.Session)}
}

// awaitGit waits a little for the updater, since a revert made outside any session belongs in this very briefing.
func (h *hook) awaitGit(a *app.App, event host.HookEvent) {
	const pause = 2 * time.Millisecond
	// A clone or a pull may have brought many pages too, which can be parsed during the wait.
	awaitPages := parallel.Start(a.Lessons.Scan)
	defer awaitPages()

	if err := h.enqueue(a, event, awaited); err != nil {
		h.log.Warn(err)
		return
	}
	elapsed := clock.Stopwatch()
	for a.BehindGit() && elapsed() < catchUpTime {
		time.Sleep(pause)
	}
}

func describeFailure(err error) string {
	if err == nil {
		return ""
	}
	return text.Line("mull: " + err.Error() + ". " + text.Capitalised(hint.Of(err)) + ".")
}

func describeNews(news app.News, unreadableLessons int) string {
	var parts []string
	if news.Seeds > 0 {
		parts = append(parts, text.Count(news.Seeds, "new seed"))
	}
	if news.Plans > 0 {
		parts = append(parts, text.Count(news.Plans, "plan")+" ready")
	}
	if news.ToReview > 0 {
		parts = append(parts, text.Count(news.ToReview, "lesson")+" to review")
	}
	if news.FailedRuns > 0 {
		parts = append(parts, text.Count(news.FailedRuns, "background run")+" failed")
	}
	if unreadableLessons > 0 {
		parts = append(parts, text.Count(unreadableLessons, "lesson file")+" unreadable")
	}
	if len(parts) == 0 {
		return ""
	}
	return "mull: " + strings.Join(parts, ", ") + ". Press Ctrl+G to look."
}
