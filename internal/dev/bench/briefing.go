package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mull/internal/files/safefile"
)

const briefedLessons = 500

// benchBriefing times SessionStart in a repository whose lessons each cite a commit and a file of their own.
func benchBriefing(b bench, lessons int) error {
	b.home = filepath.Join(b.home, fmt.Sprint(lessons))
	root := filepath.Join(b.home, "shop")
	if err := writeLessons(b.home, root, lessons); err != nil {
		return err
	}
	commit := func() error {
		_, err := gitIn(b.home, root)("", "commit", "--allow-empty", "-m", "Go on")
		return err
	}
	rows := []briefingRow{
		{"as a rule", hookRuns, func() error { return nil }},
		{"the first time, with no cache", runs, b.removeLessonsCache},
		{"after a commit outside any session", runs, commit},
	}
	fmt.Printf("\nSessionStart with %d lessons, medians in ms; the target is 40 with %d\n\n", lessons, briefedLessons)
	table := newTable()
	for _, row := range rows {
		times, err := b.timeBriefings(row, root)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%.1f\n", row.name, percentile(times, 50))
	}
	return table.Flush()
}

type briefingRow struct {
	name string
	runs int
	// prepare is called before each run.
	prepare func() error
}

func (b bench) removeLessonsCache() error {
	caches, _ := filepath.Glob(filepath.Join(string(stateIn(b.home)), "cache", "lessons*"))
	if len(caches) == 0 {
		return errors.New("the lessons' cache was not found")
	}
	return os.RemoveAll(caches[0])
}

func (b bench) timeBriefings(row briefingRow, root string) ([]time.Duration, error) {
	var times []time.Duration
	for i := range row.runs {
		if err := row.prepare(); err != nil {
			return nil, err
		}
		payload := newPayload("SessionStart", fmt.Sprint(row.name, i), root).Set("source", "startup")
		took, reply, err := runHook(b.home, b.hookProgram(), payload)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(reply, []byte("(commit ")) || bytes.Contains(reply, []byte("no longer exists")) {
			return nil, fmt.Errorf("the hook did not brief the lessons: %s", reply)
		}
		times = append(times, took)
	}
	return times, nil
}

// lessonPage takes a date, a part's number and a commit.
const lessonPage = `---
status: active
origin: agent
created: %[1]s
tags: [money, parts]
paths: [src/part%[2]d.go]
sources: [commit %[3]s, file src/part%[2]d.go]
---
# Keep the amounts of part %[2]d in whole cents

Floats drift by a cent when totals are rounded twice. Convert at the edge, and round once.
`

// writeLessons makes a repository at root, with a commit, a file and a lesson for each part.
func writeLessons(home, root string, parts int) error {
	now := time.Now()
	var commits strings.Builder
	for part := range parts {
		at := now.Add(time.Duration(part-parts) * time.Second)
		file := fmt.Sprintf("src/part%d.go", part)
		commits.WriteString(importedCommit(at, fmt.Sprint("Add part ", part), []string{file}, ""))
	}
	if err := importRepository(home, root, commits.String()); err != nil {
		return err
	}
	ids, err := gitIn(home, root)("", "rev-list", "--reverse", "main")
	if err != nil {
		return err
	}
	sections := []string{"decisions", "gotchas", "open-work", "pitfalls"}
	for part, id := range strings.Fields(ids) {
		path := filepath.Join(root, ".mull/lessons", sections[part%len(sections)], fmt.Sprintf("part-%d.md", part))
		page := fmt.Sprintf(lessonPage, now.Format(time.DateOnly), part, id)
		if err := safefile.WriteUnsynced(path, []byte(page)); err != nil {
			return err
		}
	}
	return nil
}
