package recall

import (
	"context"
	"fmt"
	"slices"

	"mull/internal/lessons"
	"mull/internal/text"
)

// cause is a kind of reason. The journal keeps these values.
type cause string

const (
	// These are why a task is given.
	likeRequest cause = "like_request"
	namedFile   cause = "named_file"
	// These are why no task is.
	leansOnContext cause = "leans_on_context"
	nothingAlike   cause = "nothing_alike"
	aFormula       cause = "formula"
	// These are why a lesson is given.
	lessonPath  cause = "lesson_path"
	lessonWords cause = "lesson_words"
)

// grounds say why one thing was given. They go in the journal, and so hold no word or path of the user's.
type grounds struct {
	ID    string `json:"id,omitempty"`
	Cause cause  `json:"cause"`
	// Shared counts the keywords in common.
	Shared int `json:"shared,omitempty"`
	// Files are the places of the named files among those that the task edited.
	Files []int `json:"files,omitempty"`
}

func groundsForLesson(lesson *lessons.Lesson, r request) grounds {
	if slices.ContainsFunc(lesson.Paths, r.hasNameOf) {
		return grounds{ID: lesson.ShortID(), Cause: lessonPath}
	}
	return grounds{ID: lesson.ShortID(), Cause: lessonWords, Shared: r.countShared(allWordsOf(lesson))}
}

func groundsForTask(m match) grounds {
	if len(m.named) == 0 {
		return grounds{ID: m.task.id(), Cause: likeRequest, Shared: m.shared}
	}
	g := grounds{ID: m.task.id(), Cause: namedFile}
	for place, file := range m.task.files() {
		if slices.Contains(m.named, file) {
			g.Files = append(g.Files, place)
		}
	}
	return g
}

// Reason says in words why a lesson or a task was given. With no ID, it says why no task was.
type Reason struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
}

// reasonsFrom puts grounds into words, with the titles, requests and files that are still to be found.
func (s Recaller) reasonsFrom(ctx context.Context, all []grounds) []Reason {
	reasons := []Reason{}
	for _, g := range all {
		reasons = append(reasons, Reason{ID: g.ID, Text: s.sentenceFor(ctx, g)})
	}
	return reasons
}

func (s Recaller) sentenceFor(ctx context.Context, g grounds) string {
	switch g.Cause {
	case lessonPath:
		return s.nameLesson(g.ID) + " is about a file that your request names."
	case lessonWords:
		return fmt.Sprintf("%s shares %s with your request.", s.nameLesson(g.ID), text.Count(g.Shared, "keyword"))
	case likeRequest:
		name, _ := s.nameTask(ctx, g)
		return fmt.Sprintf("%s is much like your request: they share %d keywords.", name, g.Shared)
	case namedFile:
		name, files := s.nameTask(ctx, g)
		return fmt.Sprintf("%s edited %s, which your request names.", name, files)
	case leansOnContext:
		return "No past task: the request does not stand alone. It is very short, or answers the agent."
	case aFormula:
		return "No past task: there were requests much like this one, but they led to different files."
	default:
		return "No past task: none is plainly like the request, or one of few that edited a file that it names."
	}
}

func (s Recaller) nameLesson(id string) string {
	found := s.Lessons.Scan().Matching(func(lesson lessons.Lesson) bool { return lesson.ShortID() == id })
	if len(found) == 0 {
		return "Lesson " + id
	}
	return fmt.Sprintf(`Lesson %s, "%s",`, id, found[0].Title)
}

// nameTask also names the files of the grounds. A task that has been forgotten since goes by its id alone.
func (s Recaller) nameTask(ctx context.Context, g grounds) (name, files string) {
	task, ok := s.taskWithID(ctx, g.ID)
	name = "Task " + g.ID
	if ok {
		name += `, "` + shortPrompt(task) + `",`
	}
	var named []string
	for _, place := range g.Files {
		if place < 0 || place >= len(task.Files) {
			return name, text.Count(len(g.Files), "file")
		}
		named = append(named, task.Files[place])
	}
	return name, listFiles(named)
}
