package hooks

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
)

// request asks an updater to bring one project up to date.
type request struct {
	// Dirs are the asking hook's, since sessions with other folders may share the state folder.
	Dirs config.Dirs `json:"dirs"`
	// Project is the top of the session's worktree.
	Project string `json:"project"`
	// Transcript is the one that a turn has added to. If it is "", every source is looked at.
	Transcript string `json:"transcript,omitempty"`
}

// leave puts the request where the next updater finds it.
// Its file is named by its content, so the same request made twice is there once.
// It is not synced, which would cost the hook more than all the rest.
func (r request) leave(paths state.Folder) error {
	data := jsondoc.Marshal(r)
	staged := filepath.Join(paths.UpdateRequests(), "."+rand.Text())
	if err := safefile.WriteUnsynced(staged, data); err != nil {
		return err
	}
	return os.Rename(staged, filepath.Join(paths.UpdateRequests(), project.Hash(string(data))+".json"))
}

// takeRequests removes and returns those that are waiting.
// One that is lost with a killed updater is made good by the next turn or the next session.
func takeRequests(paths state.Folder) []request {
	var requests []request
	entries, _ := os.ReadDir(paths.UpdateRequests())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue // It is still being written.
		}
		path := filepath.Join(paths.UpdateRequests(), entry.Name())
		var r request
		err := jsondoc.ReadFile(path, &r)
		_ = os.Remove(path)
		if err == nil && r.Project != "" {
			requests = append(requests, r)
		}
	}
	return requests
}

// update is all that has been asked for one project.
type update struct {
	dirs    config.Dirs
	project string
	// transcripts are those that turns have added to. They do not matter if everything is set.
	transcripts []string
	everything  bool
}

// merge makes one update of all the requests for each project.
func merge(requests []request) []update {
	var updates []update
	for _, r := range requests {
		at := slices.IndexFunc(updates, func(u update) bool { return u.dirs == r.Dirs && u.project == r.Project })
		if at < 0 {
			at = len(updates)
			updates = append(updates, update{dirs: r.Dirs, project: r.Project})
		}
		if r.Transcript == "" {
			updates[at].everything = true
		} else {
			updates[at].transcripts = append(updates[at].transcripts, r.Transcript)
		}
	}
	return updates
}
