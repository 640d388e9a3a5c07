package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

const briefedLessons = 500

// benchBriefing times SessionStart in a repository whose lessons each cite a commit and a file of their own.
func benchBriefing(b bench, lessons int) error {
	b.home = filepath.Join(b.home, fmt.Sprint(lessons))
	root := filepath.Join(b.home, "shop")
	git := gitIn(b.home, root)
	if err := writeLessons(b.home, root, lessons); err != nil {
		return err
	}
	fmt.Printf("\nSessionStart with %d lessons, medians in ms; the target is 40 with %d\n\n", lessons, briefedLessons)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range []struct {
		name    string
		runs    int
		prepare func() error
	}{
		{"as a rule", hookRuns, func() error { return nil }},
		{"the first time, with no cache", 21, func() error {
			caches, _ := filepath.Glob(filepath.Join(b.home, ".local/state/mull/cache/lessons*"))
			return os.RemoveAll(caches[0])
		}},
		{"after a commit outside any session", 21, func() error { _, err := git("", "commit", "--allow-empty", "-m", "Go on"); return err }},
	} {
		samples := make([]sample, row.runs)
		for i := range samples {
			payload := jsondoc.Empty.Set("hook_event_name", "SessionStart").Set("source", "startup").Set("session_id", fmt.Sprint(row.name, i)).Set("cwd", root)
			prepareErr := row.prepare()
			took, reply, err := runHook(b.home, b.mull+"-hook", payload)
			if err = errors.Join(prepareErr, err); err != nil {
				return err
			} else if !bytes.Contains(reply, []byte("(commit ")) || bytes.Contains(reply, []byte("no longer exists")) {
				return fmt.Errorf("the hook did not brief the lessons: %s", reply)
			}
			samples[i].times = []time.Duration{took}
		}
		fmt.Fprintf(table, "%s\t%.1f\n", row.name, median(samples, 0))
	}
	return table.Flush()
}

func writeLessons(home, root string, count int) error {
	git := gitIn(home, root)
	var commits strings.Builder
	for i := range count {
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter b <b@example.com> %d +0000\ndata <<.\nAdd part %d\n.\nM 644 inline src/part%[2]d.go\ndata 0\n\n", time.Now().Unix()-int64(count-i), i)
	}
	mkdirErr := os.MkdirAll(root, 0o700)
	_, initErr := git("", "init", "-b", "main")
	_, importErr := git(commits.String(), "fast-import")
	_, checkoutErr := git("", "checkout", "-f", "main")
	ids, err := git("", "rev-list", "--reverse", "main")
	if err = errors.Join(mkdirErr, initErr, importErr, checkoutErr, err); err != nil {
		return err
	}
	for i, id := range strings.Fields(ids) {
		page := fmt.Sprintf("---\nstatus: active\norigin: agent\ncreated: %s\ntags: [money, parts]\npaths: [src/part%d.go]\nsources: [commit %s, file src/part%[2]d.go]\n---\n"+
			"# Keep the amounts of part %[2]d in whole cents\n\nFloats drift by a cent when totals are rounded twice. Convert at the edge, and round once.\n", time.Now().Format(time.DateOnly), i, id)
		section := []string{"decisions", "gotchas", "open-work", "pitfalls"}[i%4]
		err = errors.Join(err, safefile.WriteUnsynced(filepath.Join(root, ".mull/lessons", section, fmt.Sprintf("part-%d.md", i)), []byte(page)))
	}
	return err
}
