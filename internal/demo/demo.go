// Package demo writes a small made-up project with seeds about it.
package demo

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"mull/internal/jsondoc"
	"mull/internal/project"
	"mull/internal/safefile"
)

const (
	// Draft is the half-typed prompt that the demo starts with.
	Draft = "before the sale starts on Friday,"
	// PlannedSeed is the short id of the seed whose plan is waiting.
	PlannedSeed = "k3stock"
)

// shop holds the project's files, then seeds/AGE-SUFFIX.json and plans/AGE-SUFFIX.md.
//
//go:embed shop.txtar
var shop []byte

// Create writes the project to root and its seeds, aged from now, to the store.
func Create(root, store string, now time.Time) error {
	hash := project.Hash(project.RealPath(root))
	for _, file := range txtar.Parse(shop).Files {
		path, data := filepath.Join(root, file.Name), file.Data
		if folder, name := filepath.Split(file.Name); folder == "seeds/" || folder == "plans/" {
			age, suffix, _ := strings.Cut(strings.TrimSuffix(name, filepath.Ext(name)), "-")
			elapsed, err := time.ParseDuration(age)
			if err != nil {
				return err
			}
			written := now.Add(-elapsed).UTC()
			id := fmt.Sprintf("seed-%d-%s", written.UnixMilli(), suffix)
			path = filepath.Join(store, "results", id+"-result.md")
			if folder == "seeds/" {
				path = filepath.Join(store, "seeds", hash, id+".json")
				data = jsondoc.Indent(dated(jsondoc.Doc(data).Set("id", id).Set("session_id", hash).Set("project_hash", hash), written))
			}
		}
		if err := safefile.Write(path, data); err != nil {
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
