package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// draft is a change that the model wrote and code has checked. Saving one twice does no harm.
type draft struct {
	Action  string `json:"action"`
	Section string `json:"section,omitempty"`
	Lesson  string `json:"lesson,omitempty"`
	Text    string `json:"text"`
}

func checkCitations(exhibits []exhibit, citations []string) ([]exhibit, error) {
	evidence, invented := cited(exhibits, citations)
	if len(citations) == 0 {
		return nil, errors.New("it cites nothing")
	} else if len(evidence) == 0 {
		return nil, fmt.Errorf("it cites %q, which is not in the evidence", redact.Clip(text.Line(invented), quoteLength))
	}
	return evidence, nil
}

func pageCiting(evidence []exhibit) (page lessons.Page) {
	page.SetText("Evidence", "")
	page.Origin, page.Status = lessons.ByModel, lessons.Temporary
	for _, e := range evidence {
		page.Absorb(lessons.Lesson{Sources: []lessons.Source{e.source}, LastSeen: lessons.DateOf(e.time)})
	}
	return page
}

func draftOf(w written, choices []choice, format lessons.Format, exhibits []exhibit) (draft, error) {
	if w.Number < 1 || w.Number > len(choices) {
		return draft{}, errors.New("it is none of the pages that were asked for")
	}
	c := choices[w.Number-1]
	section, _ := format.Section(c.Section)
	evidence, err := checkCitations(exhibits, w.Citations)
	if err != nil {
		return draft{}, err
	}
	body, err := w.body(section)
	if err != nil {
		return draft{}, err
	}
	page := pageCiting(evidence)
	page.SetText(text.Line(redact.Clip(w.Title, quoteLength)), body)
	var tasks []history.Task
	reverted := false
	for _, e := range evidence {
		page.Absorb(lessons.Lesson{Paths: slices.DeleteFunc(slices.Clone(w.Paths), func(path string) bool { return !slices.Contains(e.files, path) })})
		if reverted = reverted || e.revert; e.task != nil {
			tasks = append(tasks, *e.task)
		}
	}
	claims, _ := Claims{w.Reuse, w.Cost}.Normalised()
	switch verdict := judge(claims, tasks); {
	case section.Plays(lessons.OpenWork): // which is no rule, and so has nothing to reuse
		if page.Status = lessons.Active; len(tasks) > 0 && tasks[0].Branch != "HEAD" {
			page.Branch = tasks[0].Branch
		}
	case reverted, verdict.Status != "" && len(page.Sessions()) > 1:
		page.Status = lessons.Active
	case verdict.Status != "":
		page.Status = verdict.Status
	case c.Action == create:
		return draft{}, errors.New(verdict.Reason)
	}
	return draft{Action: c.Action, Section: section.Folder, Lesson: c.Lesson, Text: page.Text()}, nil
}

func (w written) body(section lessons.Section) (string, error) {
	const summaryLength, fieldLength = 500, 300
	paragraphs := []string{text.Line(redact.Clip(w.Summary, summaryLength))}
	for _, name := range section.EntryFields {
		at := slices.IndexFunc(w.Fields, func(f lessons.Field) bool {
			return lessons.Slug(f.Name) == lessons.Slug(name) && strings.TrimSpace(f.Text) != ""
		})
		if at < 0 {
			return "", fmt.Errorf("it lacks the field %q", name)
		}
		paragraphs = append(paragraphs, text.Capitalised(strings.ReplaceAll(text.Line(name), "_", " "))+": "+text.Line(redact.Clip(w.Fields[at].Text, fieldLength)))
	}
	body := strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
	if body == "" || strings.TrimSpace(w.Title) == "" {
		return "", errors.New("it has no title or no text")
	}
	return body, nil
}

func (r *modelRun) savePending(ctx context.Context) error {
	if len(r.Pending) == 0 {
		return nil
	}
	err := safefile.Locked(r.History.DerivedLock(), func() error {
		_, err := r.Lessons.Unreviewed(func(c *lessons.Change) error {
			for _, d := range r.Pending {
				if err := r.save(ctx, c, d); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
	if err != nil {
		return err
	}
	r.Pending = nil
	return r.book.write(r.progress)
}

// save refuses what cannot be saved as it is, and returns an error only for what may work later.
func (r *modelRun) save(ctx context.Context, c *lessons.Change, d draft) error {
	page, err := lessons.ParsePage([]byte(d.Text))
	_, sectionErr := c.Format.Section(d.Section)
	fault := cmp.Or(err, sectionErr)
	if fault != nil {
		r.refuse(page.Title, fault)
	}
	if usable := fault == nil && !r.forgotten(ctx, page); !usable {
		return nil
	}
	page.Section = d.Section
	existing, exists := c.Linked(d.Lesson)
	if d.Action == create {
		existing, exists = c.Duplicate(page.Lesson)
	}
	var l lessons.Lesson
	section, _ := c.Format.Of(existing)
	switch {
	case d.Action == create && !exists:
		if l, err = c.Create(page); err == nil {
			noteWritten(r.Lessons, l)
		}
	case !exists:
		return nil
	case d.Action == resolve && existing.Vouched() && !section.Plays(lessons.OpenWork):
		r.refuse(existing.Title, errors.New("the model would resolve it, but only a person can close a person's rule"))
		return nil
	case d.Action == resolve:
		l, err = c.Update(existing.ID, func(p *lessons.Page) { p.Absorb(page.Lesson); p.Status = lessons.Resolved })
	default:
		var added lessons.Added
		added, err = c.Reinforce(existing, page)
		// A person's words stay as they are.
		if l = added.Lesson; err == nil && d.Action == update && replaceable(r.Lessons, l) {
			if l, err = c.Update(existing.ID, func(p *lessons.Page) { p.Body = page.Body }); err == nil {
				noteWritten(r.Lessons, l)
			}
		}
	}
	if err == nil {
		r.report.note(existing, l)
	}
	return err
}

// forgotten reports whether a cited session has left the index while the model was at work.
func (r *modelRun) forgotten(ctx context.Context, page lessons.Page) (gone bool) {
	_ = r.History.Read(ctx, func(ix *history.Index) error {
		gone = slices.ContainsFunc(page.Sessions(), func(id string) bool { _, err := ix.Session(id); return errors.Is(err, history.ErrNoSession) })
		return nil
	})
	return gone
}
