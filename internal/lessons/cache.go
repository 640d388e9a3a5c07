package lessons

import (
	"encoding/json"
	"path/filepath"
	"syscall"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/system/parallel"
)

// cacheFormat changes with what is parsed out of a page.
const cacheFormat = "3"

// cache keeps the parsed pages by path. Parsing 500 takes longer than a hook may.
type cache struct {
	path  string
	known func() map[string]*cached
}

type cached struct {
	Stamp  [4]int64 `json:"stamp"`
	Lesson Lesson   `json:"lesson"`
}

func (s *Store) cachePath() string {
	return s.paths.LessonsCache(s.Project.Root)
}

// openCache starts to read it, so that the folders can be listed meanwhile.
func (s *Store) openCache() *cache {
	path := s.cachePath()
	return &cache{path, parallel.Start(func() (known map[string]*cached) {
		if data, err := safefile.Read(path, 64*safefile.MB); err != nil || json.Unmarshal(data, &known) != nil {
			return nil
		}
		return known
	})}
}

func (f *pageFile) stamp() [4]int64 {
	stat, _ := f.info.Sys().(*syscall.Stat_t)
	return [4]int64{f.info.Size(), f.info.ModTime().UnixNano(), int64(stat.Ino), int64(f.info.Mode())}
}

// fill gives a file its lesson, if the file is unchanged.
func (c *cache) fill(f *pageFile) bool {
	known := c.known()[f.path]
	if known == nil || known.Stamp != f.stamp() {
		return false
	}
	f.lesson = known.Lesson
	return true
}

func (c *cache) save(files []*pageFile) {
	const unused = 60 * 24 * time.Hour // for worktrees that are gone
	pages := make(map[string]cached, len(files))
	for _, f := range files {
		pages[f.path] = cached{f.stamp(), f.lesson}
	}
	safefile.RemoveOlder(filepath.Dir(c.path), unused)
	_ = safefile.Write(c.path, jsondoc.Marshal(pages))
}
