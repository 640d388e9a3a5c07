package relapse

import (
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/text"
)

// lessonRules are the active lessons, but for open work, which forbids nothing.
func (t Tracker) lessonRules(listing lessons.Listing) []Rule {
	var rules []Rule
	for _, lesson := range listing.Lessons {
		section, _ := listing.Format.Of(lesson)
		if lesson.Status != lessons.Active || section.Plays(lessons.OpenWork) {
			continue
		}
		rules = append(rules, Rule{
			Kind:     LessonKind,
			ID:       lesson.ID,
			Key:      lesson.ID,
			Text:     lesson.Title,
			Project:  t.Project.Identity,
			Written:  lesson.InForceFrom(),
			Standing: lesson.IsRule(),
			subject:  subjectOfLesson(lesson),
		})
	}
	return rules
}

func subjectOfLesson(lesson lessons.Lesson) subject {
	byPerson := lesson.Origin == "" || lesson.Origin == lessons.ByPerson
	s := subject{
		mentions:    mentionsIn(lesson.Title + "\n" + lesson.Gist()),
		key:         lesson.Key,
		isUsersWord: byPerson || lesson.IsRule(),
	}
	for _, source := range lesson.Sources {
		if source.Kind == lessons.Session {
			s.sources = append(s.sources, tunelog.Source{Session: source.Ref, Line: source.Line})
		}
	}
	if lesson.Key == lessons.LintKey {
		s.lintRules = lesson.Tags
	}
	return s
}

var bullet = text.Pattern(`^(?:[-*+]|\d+[.)]) +`)

// tunedRules are those that tune wrote, but for any that have since been taken out by hand.
func (t Tracker) tunedRules() ([]Rule, error) {
	runs, err := tunelog.Open(t.Paths).Runs()
	files := map[string]string{}
	var rules []Rule
	for _, tuned := range tunelog.Rules(runs) {
		if tuned.Project != t.Project.Identity {
			continue
		}
		if _, isRead := files[tuned.Target]; !isRead {
			files[tuned.Target] = t.readAsOneLine(tuned.Target)
		}
		words := bullet().ReplaceAllString(text.Line(tuned.Text+"\n"), "")
		if !strings.Contains(files[tuned.Target], words) {
			continue
		}
		rules = append(rules, Rule{
			Kind:     TunedKind,
			ID:       filepath.Base(tuned.Target),
			Key:      project.Hash(tuned.Target + tuned.First),
			Text:     words,
			Project:  t.Project.Identity,
			Written:  tuned.Written,
			Edits:    tuned.Edits,
			Standing: true,
			subject:  subjectOfTuned(words, tuned.Sources),
		})
	}
	return rules, err
}

func subjectOfTuned(words string, sources []tunelog.Source) subject {
	return subject{mentions: mentionsIn(words), sources: sources, isUsersWord: true}
}

// readAsOneLine returns an instruction file without its line breaks, so that a rule is found however it is wrapped.
func (t Tracker) readAsOneLine(path string) string {
	const limit = 2 * safefile.MB
	data, err := safefile.Read(path, limit)
	if err != nil {
		// The file's worktree may have been merged and removed.
		data, _ = safefile.Read(filepath.Join(t.Project.Root, filepath.Base(path)), limit)
	}
	data, _ = text.Decode(data)
	return text.Line(string(data) + "\n")
}
