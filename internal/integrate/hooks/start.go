package hooks

import (
	"context"
	"strings"
	"time"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/host/claude"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/system/clock"
	"mull/internal/system/parallel"
	"mull/internal/text"
	"mull/seeds"
)

// startSession gives the model the briefing, and the user a line on what is new.
func startSession(dirs config.Dirs, settings config.Config, payload claude.HookPayload, timer *time.Timer) (reply claude.HookReply, err error) {
	found, err := project.Find(projectDir(payload))
	if err != nil {
		return reply, err
	}
	s := app.New(dirs, found, clock.System())
	timer.Reset(catchUp + deadline)
	// A revert that was made outside any session belongs in this very briefing.
	if settings.Bool(config.Briefing) && s.Behind() {
		// A clone or a pull may have brought many pages too, which can be parsed during the wait.
		parsed := parallel.Start(s.Lessons.Scan)
		logFailure(dirs, updateInBackground(payload, catchUp))
		parsed()
	} else {
		defer func() { logFailure(dirs, updateInBackground(payload, 0)) }()
	}
	told := given.Open(dirs.Paths(), found.Identity, payload.SessionID)
	if payload.Source == "compact" {
		told.Reset()
	}
	var news []string
	if settings.Bool(config.Briefing) {
		reply, news = brief(s, told, payload)
	}
	if claude.Unattended() {
		return reply, nil
	}
	if startPressure(dirs, payload); payload.Source == "compact" {
		return reply, nil
	}
	if news = append(unseen(s, payload), news...); len(news) > 0 {
		reply.ToUser = "mull: " + strings.Join(news, ", ") + ". Press Ctrl+G to look."
	}
	return reply, nil
}

func brief(s *app.App, told given.Session, payload claude.HookPayload) (reply claude.HookReply, news []string) {
	listing := s.Lessons.Scan()
	ctx, cancel := context.WithTimeout(context.Background(), deadline/4)
	defer cancel()
	if len(listing.Problems) > 0 {
		news = []string{text.Count(len(listing.Problems), "lesson file") + " unreadable"}
	}
	briefing := s.Lessons.Brief(ctx, listing, lessons.Budget{MaxLength: claude.MaxContextLength}, time.Now())
	if briefing.Text == "" {
		return reply, news
	}
	// A session that is taken up again still has its briefing, unless that has changed.
	if payload.Source == "resume" && told.Contents()(briefing.Text) {
		return reply, news
	}
	logFailure(s.Dirs, told.Record(given.Briefing, briefing.Text, append(briefing.Lessons, briefing.Text), s.Clock.Now()))
	return claude.TellModel(payload.Event, briefing.Text), news
}

func unseen(s *app.App, payload claude.HookPayload) (news []string) {
	scope := s.Seeds.Scope(s.Project, payload.SessionID)
	newSeeds, plans, err := s.Seeds.Unseen(scope)
	if logFailure(s.Dirs, err); newSeeds > 0 {
		news = append(news, text.Count(newSeeds, "new seed"))
	}
	if plans > 0 {
		news = append(news, text.Count(plans, "plan")+" ready")
	}
	if failed := unseenFailures(s.Dirs, s.Seeds, scope); failed > 0 {
		news = append(news, text.Count(failed, "background run")+" failed")
	}
	return news
}

func unseenFailures(dirs config.Dirs, store *seeds.Store, scope seeds.Scope) (count int) {
	for id, job := range expand.Jobs(dirs.State) {
		if job.Failure != "" && job.Ended.After(store.LastSeen(scope)) {
			if seed, err := store.Get(id); err == nil && scope.Contains(&seed.Entry) {
				count++
			}
		}
	}
	return count
}
