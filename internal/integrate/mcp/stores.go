package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/text"
	"mull/seeds"
)

const (
	maxHits       = 10
	maxSeeds      = 40
	titleLength   = 160
	snippetLength = 500
)

func (c call) search(ctx context.Context, args searchArgs) (string, error) {
	if strings.TrimSpace(args.Query) == "" {
		return "", errors.New(`"query" is empty`)
	}
	c.tool.CatchUp(ctx)
	query := history.Query{Scope: c.app.HistoryScope(false), Text: args.Query, Limit: maxHits}
	hits, stale, err := c.app.Search(ctx, query)
	c.app.Listener.Warn(stale)
	var lines []string
	for _, hit := range hits {
		day := hit.Time.Local().Format(time.DateOnly)
		title := oneLine(hit.Title, titleLength)
		lines = append(lines, fmt.Sprintf("- %s %s, %s: %s", hit.Kind, shortID(hit), day, title))
		snippet := oneLine(cmp.Or(c.body(hit), hit.Snippet), snippetLength)
		if snippet != "" && snippet != hit.Title {
			lines = append(lines, "  "+snippet)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing matches."), err
}

// shortID is the end of a seed's or a lesson's id, and the start of any other.
func shortID(hit history.Hit) string {
	if hit.Kind == history.SeedHit || hit.Kind == history.LessonHit {
		return hit.ID[strings.LastIndexByte(hit.ID, '-')+1:]
	}
	return text.ShortID(hit.ID)
}

// body is a lesson's or a seed's own text, which no other tool shows. It is "" if that cannot be read.
func (c call) body(hit history.Hit) string {
	switch hit.Kind {
	case history.SeedHit:
		seed, _ := c.app.Seeds.Get(hit.ID)
		return seed.Rationale
	case history.LessonHit:
		page, _ := c.app.ReadLesson(hit.ID)
		return page.Prose()
	}
	return ""
}

func (c call) seedScope() seeds.Scope { return c.app.Seeds.Scope(c.app.Project, c.tool.SessionID()) }

func (c call) writeSeed(_ context.Context, args seedArgs) (string, error) {
	content := seeds.Content{Title: args.Title, Rationale: args.Rationale}
	for _, anchor := range args.Anchors {
		if anchor != "" {
			content.Anchors = append(content.Anchors, seeds.ParseAnchor(anchor))
		}
	}
	seed, err := c.app.WriteSeed(c.seedScope(), content)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote seed %s: %s", seed.ShortID(), oneLine(seed.Title, titleLength)), nil
}

func (c call) listSeeds(_ context.Context, args listArgs) (string, error) {
	filter, err := seeds.ParseFilter(cmp.Or(args.Filter, "active"))
	if err != nil {
		return "", err
	}
	listing, err := c.app.Seeds.Scan()
	if err != nil {
		return "", err
	}
	now := c.app.Clock.Now()
	entries := listing.Select(c.seedScope(), filter, now)
	var lines []string
	for _, entry := range entries[:min(len(entries), maxSeeds)] {
		age := text.Ago(entry.Age(now))
		lines = append(lines, fmt.Sprintf("- %s, %s: %s", entry.ShortID(), age, oneLine(entry.Title, titleLength)))
	}
	if len(entries) > maxSeeds {
		lines = append(lines, fmt.Sprintf("There are %d more, which search finds.", len(entries)-maxSeeds))
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are none."), nil
}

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
	page.Section = args.Section
	page.Paths = args.Paths

	c.tool.CatchUpToCall(ctx)
	if args.Said != "" {
		capture, err := c.app.AddSaid(ctx, args.Said, app.NewLesson{Page: page})
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("The user's own words are kept, as lesson %s. Yours wait for their review.", capture.Lesson.ShortID()), nil
	}
	capture, err := c.app.AddLesson(ctx, app.NewLesson{Page: page, Claims: &claims})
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
