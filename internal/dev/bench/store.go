package main

import (
	"errors"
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

// writeStore fills home's store with active seeds of about 2 KB, five to a session,
// and returns a file of the project's titles. The project is home itself.
func writeStore(home string, count, every int) (string, error) {
	areas := strings.Fields("checkout billing search session upload invoice webhook catalog export login scheduler")
	faults := []string{"is duplicated in three places", "hides real failures", "drifts from the docs", "has no owner", "breaks under load"}
	firstOwned := count - count/every
	now := time.Now()
	var titles []string
	for i := range count {
		area, fault := areas[i%len(areas)], faults[i%len(faults)]
		title, owner := fmt.Sprintf("Testing: the %s retry policy %s #%d", area, fault, i), "another project"
		if i == firstOwned {
			title = firstTitle + " " + title
		}
		if i >= firstOwned {
			owner, titles = project.RealPath(home), append(titles, title)
		}
		id := fmt.Sprintf("seed-%d-n%d", now.Add(-70*time.Hour/time.Duration(count)*time.Duration(i)).UnixMilli(), i)
		sentence := fmt.Sprintf("While changing `%s.ts` I noticed that its retry policy %s, and the user had to point it out. ", area, fault)
		seed := jsondoc.Empty.Set("id", id).Set("title", title).Set("rationale", previewWord+" "+strings.Repeat(sentence, 14)).
			Set("anchors", []map[string]string{{"path": "src/" + area + ".ts"}}).Set("ttl_hours", 72).Set("dedupe_key", project.Hash(title)).
			Set("session_id", fmt.Sprintf("%036d", i/5)).Set("project_hash", project.Hash(owner))
		dir := filepath.Join(home, ".claude/reflections/seeds", seed.Get("session_id").Str)
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, id+".json"), jsondoc.Indent(seed), 0o600)); err != nil {
			return "", err
		}
	}
	path := filepath.Join(home, "titles.txt")
	return path, os.WriteFile(path, []byte(strings.Join(titles, "\n")+"\n"), 0o600)
}
