package seeds

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

// Refile gives the seeds that pass the test, those in the trash too, to the project in the folder to.
// Anchors that name a file in the folder from by its whole path become relative. It can be repeated after a kill.
func (s *Store) Refile(from, to string, belongs func(*Entry) bool) error {
	if !safefile.Exists(s.seedsDir()) && !safefile.Exists(s.trashDir) {
		return nil
	}
	return s.change(func(tx *transaction) error {
		live, liveErr := tx.scan()
		trash, trashErr := tx.Trash()
		if err := errors.Join(liveErr, trashErr); err != nil {
			return err
		}
		put := func(path string, doc jsondoc.Doc) error {
			_, err := tx.put(path, doc)
			return err
		}
		// The time of the last look goes along, or every seed would count as new.
		seen := filepath.Join(s.seenDir, project.Hash(to))
		if !safefile.Exists(seen) {
			_ = os.Rename(filepath.Join(s.seenDir, project.Hash(from)), seen)
		}
		return errors.Join(refile(live, from, to, belongs, put), refile(trash, from, to, belongs, rewriteInTrash))
	})
}

func refile(l Listing, from, to string, belongs func(*Entry) bool, write func(string, jsondoc.Doc) error) error {
	for _, entry := range l.entries {
		if !belongs(entry) {
			continue
		}
		seed, err := entry.Load()
		if err != nil {
			return err
		}
		doc := seed.doc.Set("project_hash", project.Hash(to))
		for i, anchor := range seed.doc.Get("anchors").Array() {
			if relative, inside := project.Rebase(anchor.Get("path").Str, from, "."); inside {
				doc = doc.Set(fmt.Sprint("anchors.", i, ".path"), filepath.Clean(relative))
			}
		}
		if err := write(entry.Path, doc); err != nil {
			return err
		}
	}
	return nil
}

// rewriteInTrash keeps the file's time, which says when the seed was deleted.
func rewriteInTrash(path string, doc jsondoc.Doc) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := safefile.Write(path, jsondoc.Indent(doc)); err != nil {
		return err
	}
	return os.Chtimes(path, info.ModTime(), info.ModTime())
}
