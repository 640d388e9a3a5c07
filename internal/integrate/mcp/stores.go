package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

func short(s string, limit int) string { return redact.Clip(text.Line(s), limit) }

func (c call) search(ctx context.Context, args searchArgs) (string, error) {
	const most = 10
	if strings.TrimSpace(args.Query) == "" {
		return "", errors.New(`"query" is empty`)
	}
	c.catchUp(ctx)
	hits, stale, err := c.app.Search(ctx, history.Query{Scope: c.app.Scope(), Text: args.Query, Limit: most})
	warn(stale)
	var lines []string
	for _, hit := range hits {
		id := text.ShortID(hit.ID)
		if hit.Kind == history.SeedHit || hit.Kind == history.LessonHit {
			id = hit.ID[strings.LastIndexByte(hit.ID, '-')+1:]
		}
		lines = append(lines, fmt.Sprintf("- %s %s, %s: %s", hit.Kind, id, hit.Time.Local().Format(time.DateOnly), short(hit.Title, 160)))
		if snippet := short(cmp.Or(c.body(hit), hit.Snippet), 500); snippet != "" && snippet != hit.Title {
			lines = append(lines, "  "+snippet)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing matches."), err
}

// body is a lesson's or a seed's own text, which no other tool shows.
func (c call) body(hit history.Hit) string {
	switch hit.Kind {
	case history.SeedHit:
		seed, _ := c.app.Seeds.Get(hit.ID)
		return seed.Rationale
	case history.LessonHit:
		if lesson, err := c.Lessons.Scan().Get(hit.ID); err == nil {
			page, _ := c.Lessons.Read(lesson)
			return page.Prose()
		}
	}
	return ""
}

func (c call) writeSeed(_ context.Context, args seedArgs) (string, error) {
	content := seeds.Content{Title: args.Title, Rationale: args.Rationale}
	for _, anchor := range args.Anchors {
		if anchor != "" {
			content.Anchors = append(content.Anchors, seeds.ParseAnchor(anchor))
		}
	}
	seed, err := c.app.Seeds.Write(c.app.Seeds.Scope(c.Project, c.ID), content, c.Config.Number(config.TTLHours))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote seed %s: %s", seed.ShortID(), short(seed.Title, 160)), nil
}

func (c call) listSeeds(_ context.Context, args listArgs) (string, error) {
	const most = 40
	filter, err := seeds.ParseFilter(cmp.Or(args.Filter, "active"))
	if err != nil {
		return "", err
	}
	listing, err := c.app.Seeds.Scan()
	if err != nil {
		return "", err
	}
	now := time.Now()
	entries := listing.Select(c.app.Seeds.Scope(c.Project, c.ID), filter, now)
	var lines []string
	for _, entry := range entries[:min(len(entries), most)] {
		lines = append(lines, fmt.Sprintf("- %s, %s: %s", entry.ShortID(), text.Ago(entry.Age(now)), short(entry.Title, 160)))
	}
	if len(entries) > most {
		lines = append(lines, fmt.Sprintf("There are %d more, which search finds.", len(entries)-most))
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are none."), nil
}

// addLesson goes through the gate and stays private, since nobody need have seen the lesson.
func (c call) addLesson(ctx context.Context, args lessonArgs) (string, error) {
	if strings.TrimSpace(args.Rule) == "" {
		return "", errors.New(`"rule" is empty`)
	}
	claims, err := ingest.Claims{Reuse: args.Reuse, Cost: args.Cost}.Normalised()
	if err != nil {
		return "", err
	}
	var page lessons.Page
	page.SetText(args.Rule, args.Why)
	page.Section, page.Paths = args.Section, args.Paths
	c.catchUpToCall(ctx)
	capture, err := c.app.Ingest().Submit(ctx, ingest.Submission{Page: page, Claims: &claims, Session: c.known()})
	if err != nil || capture.Lesson == nil {
		return capture.Report(), err
	}
	reply := fmt.Sprintf("Added lesson %s.", capture.Lesson.ShortID())
	if capture.Merged {
		reply = fmt.Sprintf("Added its evidence to the near-duplicate %s.", capture.Lesson.ShortID())
	}
	if capture.Reason != "" {
		reply += " It is " + capture.Reason + "."
	}
	return reply + "\n" + capture.Report(), nil
}
