package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/project"
)

const (
	firstTitle  = "FIRSTSEED"
	previewWord = "RATIONALE"
)

var (
	seedAreas  = strings.Fields("checkout billing search session upload invoice webhook catalog export login scheduler")
	seedFaults = []string{
		"is duplicated in three places", "hides real failures", "drifts from the docs",
		"has no owner", "breaks under load",
	}
)

// writeStore fills home's store with active seeds, and returns a file of the project's titles.
// The project is home itself, and owns the oldest of them: one in every so many.
func writeStore(home string, count, every int) (string, error) {
	const span = 70 * time.Hour
	firstOwned := count - count/every
	now := time.Now()
	var titles []string
	for i := range count {
		title := fmt.Sprintf("Testing: the %s retry policy %s #%d", areaOf(i), faultOf(i), i)
		if i == firstOwned {
			title = firstTitle + " " + title
		}
		owner := "another project"
		if i >= firstOwned {
			owner = project.RealPath(home)
			titles = append(titles, title)
		}
		age := span / time.Duration(count) * time.Duration(i)
		if err := writeSeed(home, i, title, owner, now.Add(-age)); err != nil {
			return "", err
		}
	}
	path := filepath.Join(home, "titles.txt")
	return path, os.WriteFile(path, []byte(strings.Join(titles, "\n")+"\n"), 0o600)
}

func areaOf(seed int) string  { return seedAreas[seed%len(seedAreas)] }
func faultOf(seed int) string { return seedFaults[seed%len(seedFaults)] }

// writeSeed writes about 2 KB. Five seeds share a session.
func writeSeed(home string, number int, title, owner string, written time.Time) error {
	id := fmt.Sprintf("seed-%d-n%d", written.UnixMilli(), number)
	session := fmt.Sprintf("%036d", number/5)
	sentence := fmt.Sprintf(
		"While changing `%s.ts` I noticed that its retry policy %s, and the user had to point it out. ",
		areaOf(number), faultOf(number))
	seed := jsondoc.Empty.
		Set("id", id).
		Set("title", title).
		Set("rationale", "A row shows this paragraph.\n\n"+previewWord+" "+strings.Repeat(sentence, 14)).
		Set("anchors", []map[string]string{{"path": "src/" + areaOf(number) + ".ts"}}).
		Set("ttl_hours", 72).
		Set("dedupe_key", project.Hash(title)).
		Set("session_id", session).
		Set("project_hash", project.Hash(owner))
	dir := filepath.Join(claudeIn(home), "reflections/seeds", session)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, id+".json"), jsondoc.Indent(seed), 0o600)
}
