package lessons

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"mull/internal/files/cache"
	"mull/internal/files/safefile"
)

// cacheFormat must change whenever what is parsed out of a page does.
const cacheFormat = "lessons 6"

// pageCache has the parsed pages by path. Parsing 500 takes longer than a hook may.
// An empty list comes back from it as nil, which no output shows, since Lesson omits both from JSON.
type pageCache map[string]cachedPage

type cachedPage struct {
	Stamp  fileStamp
	Lesson Lesson
}

// fileStamp changes whenever a file does.
type fileStamp struct {
	Size, Modified int64
	Inode          uint64
	Mode           fs.FileMode
}

func stampOf(info fs.FileInfo) fileStamp {
	stamp := fileStamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: info.Mode()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		stamp.Inode = stat.Ino
	}
	return stamp
}

func (s *Store) cacheFile() cache.File[pageCache] {
	return cache.File[pageCache]{Path: s.paths.LessonsCache(s.Project.Root), Format: cacheFormat}
}

func (s *Store) loadCache() pageCache {
	pages, _ := s.cacheFile().Load()
	return pages
}

func (s *Store) saveCache(files []*pageFile) {
	pages := make(pageCache, len(files))
	for _, f := range files {
		pages[f.path] = cachedPage{Stamp: stampOf(f.info), Lesson: f.lesson}
	}
	// Each worktree has a cache, and worktrees come and go.
	const unused = 60 * 24 * time.Hour
	safefile.RemoveOlder(s.paths.LessonsCaches(), unused)
	_ = s.cacheFile().Save(pages) // Without it, the next scan is only slower.
}

// DropCaches removes the parsed copies of every project's lessons.
func (s *Store) DropCaches() { _ = os.RemoveAll(s.paths.LessonsCaches()) }
