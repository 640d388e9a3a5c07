// Package demo writes a small made-up project with seeds and past sessions about it.
package demo

import (
	_ "embed"
	"fmt"
	"path"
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

// shop holds the project's own files, and these, in which AGE is how long ago the thing was written:
//
//	seeds/AGE-SUFFIX.json
//	plans/AGE-SUFFIX.md
//	lessons/AGE-SECTION_SLUG.md
//	sessions/AGE-NAME.txt
//
//go:embed shop.txtar
var shop []byte

// Create writes the project to root, and its seeds and transcripts to dirs, all aged from now.
func Create(root string, dirs config.Dirs, now time.Time) error {
	w := writer{root: root, identity: project.RealPath(root), dirs: dirs}
	for _, file := range txtar.Parse(shop).Files {
		var err error
		switch path.Dir(file.Name) {
		case "seeds":
			err = w.writeSeed(itemOf(file, now))
		case "plans":
			err = w.writePlan(itemOf(file, now))
		case "lessons":
			err = w.writeLesson(itemOf(file, now))
		case "sessions":
			err = w.writeSession(itemOf(file, now))
		default:
			err = safefile.Write(filepath.Join(root, file.Name), file.Data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// item is a file of the archive that is named AGE-NAME.
type item struct {
	name    string
	written time.Time
	content string
}

func itemOf(file txtar.File, now time.Time) item {
	base := strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name))
	age, name, _ := strings.Cut(base, "-")
	elapsed, _ := time.ParseDuration(age)
	return item{name: name, written: now.Add(-elapsed).UTC(), content: string(file.Data)}
}

func (i item) seedID() string { return fmt.Sprintf("seed-%d-%s", i.written.UnixMilli(), i.name) }

type writer struct {
	root, identity string
	dirs           config.Dirs
}

func (w writer) writeSeed(i item) error {
	hash := project.Hash(w.identity)
	seed := jsondoc.Doc(i.content).Set("id", i.seedID()).Set("session_id", hash).Set("project_hash", hash)
	if seed.Get("expansions").Exists() {
		seed = seed.Set("expansions.0.timestamp", i.written.Add(time.Hour).Format(time.RFC3339))
	}
	seed = seed.Set("ttl_hours", 72).Set("created_at", i.written.Format(time.RFC3339))
	return safefile.Write(filepath.Join(w.dirs.Store, "seeds", hash, i.seedID()+".json"), jsondoc.Indent(seed))
}

func (w writer) writePlan(i item) error {
	return safefile.Write(filepath.Join(w.dirs.Store, "results", i.seedID()+"-result.md"), []byte(i.content))
}

// sessionName stands for that session's id in a lesson.
var sessionName = text.Pattern(`@\w+`)

func (w writer) writeLesson(i item) error {
	page := strings.ReplaceAll(i.content, "DATE", i.written.Local().Format(time.DateOnly))
	page = sessionName().ReplaceAllStringFunc(page, func(name string) string {
		return scripted.IDFor(strings.TrimPrefix(name, "@"))
	})
	section, slug, _ := strings.Cut(i.name, "_")
	return safefile.Write(filepath.Join(w.root, ".mull", "lessons", section, slug+".md"), []byte(page))
}

func (w writer) writeSession(i item) error {
	session := scripted.Session{ID: scripted.IDFor(i.name), Dir: w.identity, Start: i.written}
	return session.Write(w.dirs.Claude, i.content)
}
