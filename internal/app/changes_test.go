package app

import (
	"os"
	"path/filepath"
	"testing"

	"mull/internal/app/demo"
	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/seeds"
)

func TestAChangeToASeedIsUndoneByItsOpposite(t *testing.T) {
	b := startBrowsing(t, "")
	state := func() string {
		seed, err := b.Seeds.Get(demo.PlannedSeed)
		switch {
		case err != nil:
			return "deleted"
		case seed.Archived:
			return "archived"
		}
		return "active"
	}
	for _, step := range []struct {
		change SeedChange
		want   string
	}{{ArchiveSeed, "archived"}, {DeleteSeed, "deleted"}, {RestoreSeed, "archived"}, {UnarchiveSeed, "active"}} {
		before := state()
		_, undo, err := b.ChangeSeed(demo.PlannedSeed, step.change)
		b.must(err)
		Equal(t, "changed", state(), step.want)
		b.must(undo())
		Equal(t, "undone", state(), before)
		_, _, err = b.ChangeSeed(demo.PlannedSeed, step.change)
		b.must(err)
	}
}

func TestASeedOfAnotherProjectIsExpandedOnlyWithAll(t *testing.T) {
	b := startBrowsing(t, "")
	foreign := seeds.Seed{Entry: seeds.Entry{ID: "seed-1-x", ProjectHash: "elsewhere"}}
	Equal(t, "refused", b.CheckExpandable(b.scope, foreign) != nil, true)
	Equal(t, "with all", b.CheckExpandable(b.SeedScope(true), foreign), nil)
	Equal(t, "a seed of no project", b.CheckExpandable(b.scope, seeds.Seed{}), nil)
}

func TestAnAgentsTextStaysPrivateButItsDecisionsDoNot(t *testing.T) {
	b := startBrowsing(t, "")
	var ids []string
	for _, rule := range []string{"Deploy only from main", "Quote every field"} {
		capture, err := b.KeepLesson(t.Context(), LessonDraft{Rule: rule, Section: "gotchas"})
		b.must(err)
		ids = append(ids, capture.Lesson.ID)
	}
	b.Actor = Actor{IsAgent: true}

	shared, _, err := b.ChangeLessons(ids, ShareLesson)
	b.must(err)
	Equal(t, "shared", shared[0].Where(), "shared")
	merged, err := b.MergeLessons(ids[0], ids[1:])
	b.must(err)
	Equal(t, "merged", merged.Where(), "shared")
	closed, _, err := b.ChangeLessons(ids[:1], CloseLesson(lessons.Resolved))
	b.must(err)
	Equal(t, "closed", closed[0].Where(), "shared")

	page, err := b.ReadLesson(ids[0])
	b.must(err)
	rewritten, _, err := b.RewriteLesson(page.Lesson, []byte("# Deploy from anywhere\n"))
	b.must(err)
	Equal(t, "rewritten", rewritten.Where(), "changed")
}

// This is not parallel, since the editor takes the terminal if there is one.
func TestABrokenLessonIsNotOpenedThroughALinkInTheRepository(t *testing.T) {
	b := startBrowsing(t, "")
	script := filepath.Join(b.dir, "edit.sh")
	b.must(os.WriteFile(script, []byte(`echo mended > "$1"`), 0o600))
	b.Config = b.Config.With(config.Editor, "sh "+script)
	plain := filepath.Join(b.Lessons.SharedDir(), "gotchas", "plain.md")
	linked := filepath.Join(b.Lessons.SharedDir(), "gotchas", "linked.md")
	users := filepath.Join(b.dir, ".profile")
	b.must(safefile.Write(plain, []byte("broken\n")))
	b.must(safefile.Write(users, []byte("mine\n")))
	b.must(os.Symlink(users, linked))

	b.must(b.ReviseBrokenLesson(&lessons.Problem{Path: plain}))
	content, _ := os.ReadFile(plain)
	Equal(t, "the page", string(content), "mended\n")

	var problem error = &lessons.Problem{Path: linked}
	Equal(t, "the error", b.ReviseBrokenLesson(problem), problem)
	content, _ = os.ReadFile(users)
	Equal(t, "the user's file", string(content), "mine\n")
}
