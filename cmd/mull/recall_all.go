package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/recall"
	"mull/internal/text"
)

// projectAnswer is what a prompt would be given in one of several projects.
type projectAnswer struct {
	Project string `json:"project"`
	recall.Answer
}

// everyAnswer adds up the projects' answers, so that it has the fields of a single one.
type everyAnswer struct {
	recall.Answer
	Projects []projectAnswer `json:"projects"`
}

// recallEverywhere asks in each project as its own hook would.
func (c *cli) recallEverywhere(ctx context.Context, w workspace, current *app.App, query recall.Query) error {
	projects, err := current.Each(ctx, true)
	if err != nil {
		return err
	}
	all := everyAnswer{Projects: []projectAnswer{}}
	all.Lessons = []lessons.Lesson{}
	all.Tasks = []recall.Task{}
	var texts []string
	for _, each := range projects {
		recaller, memory := recallerOf(ctx, each)
		answer := recaller.Ask(ctx, memory, query)
		if each == current {
			all.Advice = answer.Advice
		}
		if answer.Text == "" {
			continue
		}
		all.Projects = append(all.Projects, projectAnswer{Project: each.Project.Identity, Answer: answer})
		all.Tokens += answer.Tokens
		all.Lessons = append(all.Lessons, answer.Lessons...)
		all.Tasks = append(all.Tasks, answer.Tasks...)
		texts = append(texts, w.underProject(each, answer.Text))
	}
	all.Text = strings.Join(texts, "\n")
	if all.Text == "" {
		all.Silent = "no project has anything that bears on it"
	}
	switch {
	case c.json:
		printJSON(all)
	case all.Text == "":
		c.printAnswer(all.Answer)
	default:
		printProse(all.Text)
		fmt.Fprintf(os.Stderr, "%s, in %s.\n", all.Found(), text.Count(len(all.Projects), "project"))
	}
	return nil
}
