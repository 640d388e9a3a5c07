package ingest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/system/git"
)

// Submission is a lesson on its way in.
type Submission struct {
	Page lessons.Page
	// Claims are nil for a person's lesson, which needs no gate.
	Claims *Claims
	// Session is the one that the writer is in, if any.
	Session string
	// Share puts a person's lesson in the repository, and Separate keeps it apart from a near-duplicate.
	Share, Separate bool
}

// Capture is what came of a submission.
type Capture struct {
	// Result is "done", "temporary" or "skipped".
	Result   string          `json:"result"`
	Reason   string          `json:"reason,omitempty"`
	Lesson   *lessons.Lesson `json:"lesson,omitempty"`
	Merged   bool            `json:"merged"`
	Promoted bool            `json:"promoted"`
	Undo     lessons.Undo    `json:"-"`
}

// Report is the line that an agent ends with.
func (c Capture) Report() string {
	if c.Lesson == nil {
		return "Memory capture: skipped (" + c.Reason + ")"
	}
	return "Memory capture: " + c.Result
}

// Submit saves a lesson, if it passes the gate. The index should be up to date.
func (s Ingester) Submit(ctx context.Context, sub Submission) (capture Capture, err error) {
	page, change := sub.Page, s.Lessons.ForPerson
	page.Origin, page.Status, page.Sources = lessons.ByPerson, cmp.Or(page.Status, lessons.Active), slices.Clone(page.Sources)
	s.ground(ctx, &page)
	if sub.Claims != nil {
		// Only a person may vouch for a lesson, date it, or say what history made it from.
		page.Origin, page.Promoted, page.Key, page.LastSeen, page.Created, page.Updated = lessons.ByAgent, "", "", "", "", ""
		verdict := s.weigh(ctx, &page, *sub.Claims, sub.Session)
		if page.Status, capture.Reason = verdict.Status, verdict.Reason; verdict.Status == "" {
			capture.Result = "skipped"
			return capture, nil
		}
	}
	if sub.Claims != nil && !sub.Share {
		change = s.Lessons.Unreviewed
	}
	var added lessons.Added
	capture.Undo, err = change(func(c *lessons.Change) (err error) {
		section, err := c.Format.Section(page.Section)
		if err != nil {
			return err
		}
		if section.Plays(lessons.OpenWork) && page.Branch == "" {
			page.Branch = s.Lessons.Checkout(ctx, nil).Branch
		}
		if sub.Separate {
			added.Lesson, err = c.Create(page)
		} else {
			added, err = c.Add(page)
		}
		if err == nil && sub.Claims != nil && !added.Merged {
			noteWritten(s.Lessons, added.Lesson)
		}
		if err == nil && sub.Share {
			added.Lesson, err = c.Share(added.Lesson.ID)
		}
		return err
	})
	if capture.Lesson, capture.Merged, capture.Promoted, capture.Result = &added.Lesson, added.Merged, added.Promoted, "done"; added.Lesson.Status == lessons.Temporary {
		capture.Result = "temporary"
	} else if added.Merged {
		capture.Reason = ""
	}
	return capture, err
}

// weigh cites the writer's own session, if the page cites none that can be read, and judges the page.
func (s Ingester) weigh(ctx context.Context, page *lessons.Page, claims Claims, current string) Verdict {
	var tasks []history.Task
	if current == "" && len(page.Sessions()) == 0 {
		return judge(claims, nil)
	}
	given := page.Sources
	// With no index to read, the writer's word on the cost counts.
	_ = s.History.Read(ctx, func(ix *history.Index) error { page.Sources, tasks = citedTasks(ix, given, current); return nil })
	if current != "" && len(page.Sessions()) == 0 {
		page.Sources = append(page.Sources, lessons.Source{Kind: lessons.Session, Ref: current})
	}
	return judge(claims, tasks)
}

// ground spells out the page's commits, and puts its paths as seen from the root.
func (s Ingester) ground(ctx context.Context, page *lessons.Page) {
	fromRoot := func(path string) string {
		resolved := project.Resolve(s.Project.Dir, path)
		if project.Within(s.Project.Root, resolved) && (filepath.IsAbs(path) || safefile.Exists(resolved) && !safefile.Exists(filepath.Join(s.Project.Root, path))) {
			path, _ = filepath.Rel(s.Project.Root, resolved)
		}
		return path
	}
	page.Paths = slices.Clone(page.Paths)
	for i, path := range page.Paths {
		page.Paths[i] = fromRoot(path)
	}
	for i, source := range page.Sources {
		switch source.Kind {
		case lessons.File:
			page.Sources[i].Ref = fromRoot(source.Ref)
		case lessons.Commit:
			// A teammate's commit may not have been fetched yet, and the briefing marks one that is missing.
			if id, err := (git.Repo{Dir: s.Project.Root}).Resolve(ctx, strings.Replace(source.Ref, "head", "HEAD", 1)); err == nil {
				page.Sources[i].Ref = id
			}
		}
	}
}
