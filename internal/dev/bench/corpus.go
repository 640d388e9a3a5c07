package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/safefile"
)

// projectsIn returns a corpus's folder for each project. A corpus of one project is that folder itself.
func projectsIn(corpus string) []string {
	if corpus == "" {
		return nil
	}
	inside, _ := filepath.Glob(filepath.Join(corpus, "*", "projects"))
	if len(inside) == 0 {
		return []string{corpus}
	}
	var folders []string
	for _, projects := range inside {
		folders = append(folders, filepath.Dir(projects))
	}
	return folders
}

// largestOf returns the project with the most sessions, or "" if there is none.
func largestOf(folders []string) string {
	if len(folders) == 0 {
		return ""
	}
	return slices.MaxFunc(folders, func(a, b string) int { return len(transcriptsOf(a)) - len(transcriptsOf(b)) })
}

func transcriptsOf(corpus string) []string {
	paths, _ := filepath.Glob(filepath.Join(projectsOf(corpus), "*/*.jsonl"))
	return paths
}

// projectsOf takes a folder that has Claude Code's projects folder in it, or is one.
func projectsOf(corpus string) string {
	if inside := filepath.Join(corpus, "projects"); safefile.Exists(inside) {
		return inside
	}
	return corpus
}

// linkCorpus makes the corpus the home's sessions.
func linkCorpus(home, corpus string) error {
	projects, err := filepath.Abs(projectsOf(corpus))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(claudeIn(home), 0o700); err != nil {
		return err
	}
	return os.Symlink(projects, filepath.Join(claudeIn(home), "projects"))
}

// tally is what a section counts in one project.
type tally[T any] interface {
	plus(T) T
	// cells are the tally's columns, with tabs between.
	cells() string
}

// scoreProjects prints a row for each project, which is scored in a home of its own, and one for all of them pooled.
func scoreProjects[T tally[T]](b bench, columns string, score func(bench) (T, error)) error {
	table := newTable()
	fmt.Fprintln(table, "project\t"+columns)
	var pooled T
	for _, folder := range b.projects {
		name := filepath.Base(folder)
		counted, err := score(bench{mull: b.mull, home: filepath.Join(b.home, name), corpus: folder, labels: b.labels})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintln(table, name+"\t"+counted.cells())
		pooled = pooled.plus(counted)
	}
	if len(b.projects) > 1 {
		fmt.Fprintln(table, "pooled\t"+pooled.cells())
	}
	return table.Flush()
}

// share is 0 if the whole is.
func share(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }
