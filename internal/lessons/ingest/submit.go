package ingest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	// Wording is an agent's own for a rule that it has quoted. It waits for review.
	Wording *lessons.Lesson `json:"wording,omitempty"`
	Undo    lessons.Undo    `json:"-"`
}

// Report is the line that an agent ends with.
func (c Capture) Report() string {
	if c.Lesson == nil {
		return "Memory capture: skipped (" + c.Reason + ")"
	}
	return "Memory capture: " + c.Result
}

// Submit saves a lesson, if it passes the gate. The index should be up to date.
func (in Ingester) Submit(ctx context.Context, sub Submission) (Capture, error) {
	page := in.grounded(ctx, sub.Page)
	page.Origin = lessons.ByPerson
	page.Section = in.folderFor(page)
	page.Status = cmp.Or(page.Status, lessons.Active)
	var verdict Verdict
	if sub.byAgent() {
		markAsAgents(&page)
		verdict = in.weigh(ctx, &page, *sub.Claims, sub.Session)
		if !verdict.passed() {
			return Capture{Result: "skipped", Reason: verdict.Reason}, nil
		}
		if page.IsRule() {
			verdict = Verdict{Status: lessons.Temporary, Reason: "a standing rule, and so waits for the user's review"}
		}
		page.Status = verdict.Status
	}

	change := in.Lessons.ForPerson
	if sub.byAgent() && !sub.Share {
		change = in.Lessons.Unreviewed
	}
	var added lessons.Added
	undo, err := change(func(c *lessons.Change) (err error) {
		added, err = in.add(ctx, c, page, sub)
		return err
	})
	capture := Capture{
		Result:   "done",
		Reason:   verdict.Reason,
		Lesson:   &added.Lesson,
		Merged:   added.Merged,
		Promoted: added.Promoted,
		Undo:     undo,
	}
	if added.Lesson.Status == lessons.Temporary {
		capture.Result = "temporary"
	} else if added.Merged {
		// The verdict was on the new page, and not on the lesson that it joined.
		capture.Reason = ""
	}
	return capture, err
}

// folderFor spells out a page's section. One that the format lacks stays as it is, to be refused when it is saved.
func (in Ingester) folderFor(page lessons.Page) string {
	if page.Section == "" && page.Everywhere {
		return lessons.ConventionsFolder
	}
	section, err := in.Lessons.Format().Section(page.Section)
	if err != nil {
		return page.Section
	}
	return section.Folder
}

func (sub Submission) byAgent() bool { return sub.Claims != nil }

// markAsAgents clears what only a person may do: vouch for a lesson, date it, or say what history made it from.
func markAsAgents(page *lessons.Page) {
	page.Origin = lessons.ByAgent
	page.Promoted = ""
	page.Key = ""
	page.Replaces = ""
	page.AcceptedAt = time.Time{}
	page.LastSeen = ""
	page.Created = ""
	page.Updated = ""
}

func (in Ingester) add(
	ctx context.Context, c *lessons.Change, page lessons.Page, sub Submission,
) (added lessons.Added, err error) {
	section, err := c.Format.Section(page.Section)
	if err != nil {
		return added, err
	}
	if section.Plays(lessons.OpenWork) && page.Branch == "" {
		page.Branch = in.Lessons.Checkout(ctx, nil).Branch
	}
	if sub.Separate {
		added.Lesson, err = c.Create(page)
	} else {
		added, err = c.Add(page)
	}
	if err != nil {
		return added, err
	}
	if sub.byAgent() && !added.Merged {
		noteWritten(in.Lessons, added.Lesson)
	}
	if sub.Share {
		added.Lesson, err = c.Share(added.Lesson.ID)
	}
	return added, err
}

// weigh cites the writer's own session, if the page cites none that can be read, and judges the page.
func (in Ingester) weigh(ctx context.Context, page *lessons.Page, claims Claims, current string) Verdict {
	if current == "" && len(page.Sessions()) == 0 {
		return judge(claims, nil)
	}
	given := page.Sources
	var tasks []history.Task
	// With no index to read, the writer's word on the cost counts.
	_ = in.History.Read(ctx, func(ix *history.Index) error {
		page.Sources, tasks = citedTasks(ix, given, current)
		return nil
	})
	if current != "" && len(page.Sessions()) == 0 {
		page.Sources = append(page.Sources, lessons.Source{Kind: lessons.Session, Ref: current})
	}
	return judge(claims, tasks)
}

// grounded returns the page with its commits spelled out, and its paths as seen from the root.
func (in Ingester) grounded(ctx context.Context, page lessons.Page) lessons.Page {
	page.Paths = slices.Clone(page.Paths)
	for i, path := range page.Paths {
		page.Paths[i] = in.fromRoot(path)
	}
	page.Sources = slices.Clone(page.Sources)
	for i, source := range page.Sources {
		switch source.Kind {
		case lessons.File:
			page.Sources[i].Ref = in.fromRoot(source.Ref)
		case lessons.Commit:
			page.Sources[i].Ref = in.commitID(ctx, source.Ref)
		}
	}
	return page
}

// fromRoot rewrites a path in the project that is absolute, or that names a file only from the working folder.
func (in Ingester) fromRoot(path string) string {
	root := in.Project.Root
	resolved := project.Resolve(in.Project.Dir, path)
	if !project.Within(root, resolved) {
		return path
	}
	onlyFromHere := safefile.Exists(resolved) && !safefile.Exists(filepath.Join(root, path))
	if !filepath.IsAbs(path) && !onlyFromHere {
		return path
	}
	relative, _ := filepath.Rel(root, resolved)
	return relative
}

// commitID spells out a commit. One that git does not know stays as it is written: a teammate's may not
// have been fetched yet, and the briefing marks one that is missing.
func (in Ingester) commitID(ctx context.Context, ref string) string {
	repo := git.Repo{Dir: in.Project.Root}
	// A citation is read in lower case, and git knows HEAD only in capitals.
	id, err := repo.Resolve(ctx, strings.Replace(ref, "head", "HEAD", 1))
	if err != nil {
		return ref
	}
	return id
}
