package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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

// checkChoice returns a choice with its section and lesson spelled out, or why it cannot be followed.
func checkChoice(c choice, listing lessons.Listing, exhibits []exhibit) (choice, error) {
	if _, err := checkCitations(exhibits, c.Citations); err != nil {
		return c, err
	}
	switch c.Action {
	case create:
		section, err := listing.Format.Section(c.Section)
		c.Section = section.Folder
		c.Lesson = ""
		return c, err
	case update, resolve:
		existing, exists := listing.Linked(c.Lesson)
		if !exists || !existing.Open() {
			return c, fmt.Errorf("there is no open lesson %q", c.Lesson)
		}
		c.Section = existing.Section
		c.Lesson = existing.ID
		return c, nil
	default:
		return c, fmt.Errorf("%q is no action", c.Action)
	}
}

// checkCitations returns the exhibits that the citations name, if each names one.
func checkCitations(exhibits []exhibit, citations []string) ([]exhibit, error) {
	if len(citations) == 0 {
		return nil, errors.New("it cites nothing")
	}
	evidence, invented := cited(exhibits, citations)
	if len(evidence) == 0 {
		invented = redact.Clip(text.Line(invented), quoteLength)
		return nil, fmt.Errorf("it cites %q, which is not in the evidence", invented)
	}
	return evidence, nil
}

func pageCiting(evidence []exhibit) lessons.Page {
	page := lessons.Page{Lesson: lessons.Lesson{Origin: lessons.ByModel, Status: lessons.Temporary}}
	page.SetText("Evidence", "")
	for _, e := range evidence {
		page.Absorb(lessons.Lesson{Sources: []lessons.Source{e.source}, LastSeen: lessons.DateOf(e.time)})
	}
	return page
}

// draftOf checks a page that the model wrote, and puts it through the gate.
func draftOf(w writtenPage, choices []choice, format lessons.Format, exhibits []exhibit) (draft, error) {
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
	page.Absorb(lessons.Lesson{Paths: pathsShown(w.Paths, evidence)})

	tasks := tasksShown(evidence)
	claims, _ := Claims{Reuse: w.Reuse, Cost: w.Cost}.Normalised()
	verdict := judge(claims, tasks)
	citesRevert := slices.ContainsFunc(evidence, func(e exhibit) bool { return e.isRevert })
	switch {
	case section.Plays(lessons.OpenWork):
		// Open work is no rule, and so has nothing to reuse.
		if len(tasks) > 0 {
			page.Branch = namedBranch(tasks[0].Branch)
		}
	case c.Action == create && !citesRevert && !verdict.passed():
		return draft{}, errors.New(verdict.Reason)
	}
	return draft{Action: c.Action, Section: section.Folder, Lesson: c.Lesson, Text: page.Text()}, nil
}

// pathsShown returns those of the paths that the evidence names.
func pathsShown(paths []string, evidence []exhibit) (shown []string) {
	for _, e := range evidence {
		for _, path := range paths {
			if slices.Contains(e.files, path) {
				shown = append(shown, path)
			}
		}
	}
	return shown
}

func tasksShown(evidence []exhibit) (tasks []history.Task) {
	for _, e := range evidence {
		if e.task != nil {
			tasks = append(tasks, *e.task)
		}
	}
	return tasks
}

// body returns the summary and then the section's entry fields, all of which the page must have.
func (w writtenPage) body(section lessons.Section) (string, error) {
	const summaryLength, fieldLength = 500, 300
	paragraphs := []string{text.Line(redact.Clip(w.Summary, summaryLength))}
	for _, name := range section.EntryFields {
		at := slices.IndexFunc(w.Fields, func(f lessons.Field) bool {
			return lessons.Slug(f.Name) == lessons.Slug(name) && strings.TrimSpace(f.Text) != ""
		})
		if at < 0 {
			return "", fmt.Errorf("it lacks the field %q", name)
		}
		label := text.Capitalised(strings.ReplaceAll(text.Line(name), "_", " "))
		paragraphs = append(paragraphs, label+": "+text.Line(redact.Clip(w.Fields[at].Text, fieldLength)))
	}
	body := strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
	if body == "" || strings.TrimSpace(w.Title) == "" {
		return "", errors.New("it has no title or no text")
	}
	return body, nil
}
