// Package demo writes a small made-up project with seeds and past sessions about it.
package demo

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
)

const (
	// Draft is the half-typed prompt that the demo starts with.
	Draft = "before the sale starts on Friday,"
	// PlannedSeed is the short id of the seed whose plan is waiting.
	PlannedSeed = "k3stock"
)

// shop holds the project's files, then seeds/AGE-SUFFIX.json, plans/AGE-SUFFIX.md, lessons/AGE-SECTION_SLUG.md and sessions/AGE-NAME.txt.
//
//go:embed shop.txtar
var shop []byte

// sessionName stands for that session's id in a lesson.
var sessionName = text.Pattern(`@\w+`)

// Create writes the project to root, its seeds to the store and its transcripts to Claude Code's folder, all aged from now.
func Create(root string, dirs config.Dirs, now time.Time) error {
	for _, file := range txtar.Parse(shop).Files {
		folder, name := filepath.Split(file.Name)
		age, suffix, _ := strings.Cut(strings.TrimSuffix(name, filepath.Ext(name)), "-")
		elapsed, _ := time.ParseDuration(age)
		written := now.Add(-elapsed).UTC()
		id, hash := fmt.Sprintf("seed-%d-%s", written.UnixMilli(), suffix), project.Hash(project.RealPath(root))
		var err error
		switch folder {
		case "seeds/":
			seed := jsondoc.Doc(file.Data).Set("id", id).Set("session_id", hash).Set("project_hash", hash)
			err = safefile.Write(filepath.Join(dirs.Store, "seeds", hash, id+".json"), jsondoc.Indent(dated(seed, written)))
		case "plans/":
			err = safefile.Write(filepath.Join(dirs.Store, "results", id+"-result.md"), file.Data)
		case "lessons/":
			page := strings.ReplaceAll(string(file.Data), "DATE", written.Local().Format(time.DateOnly))
			err = safefile.Write(filepath.Join(root, ".mull", "lessons", strings.Replace(suffix, "_", "/", 1)+".md"), []byte(sessionName().ReplaceAllStringFunc(page, func(name string) string { return scripted.IDFor(name[1:]) })))
		case "sessions/":
			err = scripted.Session{ID: scripted.IDFor(suffix), Dir: project.RealPath(root), Start: written}.Write(dirs.Claude, string(file.Data))
		default:
			err = safefile.Write(filepath.Join(root, file.Name), file.Data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func dated(seed jsondoc.Doc, written time.Time) jsondoc.Doc {
	if seed.Get("expansions").Exists() {
		seed = seed.Set("expansions.0.timestamp", written.Add(time.Hour).Format(time.RFC3339))
	}
	return seed.Set("ttl_hours", 72).Set("created_at", written.Format(time.RFC3339))
}
