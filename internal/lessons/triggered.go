package lessons

import (
	"fmt"
	"hash/fnv"

	"mull/internal/files/cache"
	"mull/internal/lessons/trigger"
)

// triggered is the few lessons that have a trigger, with the state of the files that they were found among.
type triggered struct {
	Files   uint64
	Lessons []Lesson
}

// Triggered returns the active lessons that have a trigger. It runs before every tool call, and so reads no page,
// and no more than those lessons, unless a file has changed.
func (s *Store) Triggered() []Lesson {
	found := s.listFiles()
	if len(found.files) == 0 {
		return nil
	}
	sum := fnv.New64a()
	for _, f := range found.files {
		fmt.Fprintln(sum, f.path, stampOf(f.info))
	}
	file := cache.File[triggered]{Path: s.paths.TriggersCache(s.Project.Root), Format: cacheFormat}
	if cached, ok := file.Load(); ok && cached.Files == sum.Sum64() {
		return cached.Lessons
	}
	lessons := s.Scan().Matching(func(l Lesson) bool { return l.Trigger != nil && l.Status == Active })
	_ = file.Save(triggered{Files: sum.Sum64(), Lessons: lessons}) // Without it, the next call is only slower.
	return lessons
}

// SetTrigger gives a lesson a trigger on a person's word, and so makes it active. nil removes the trigger.
func (c *Change) SetTrigger(id string, t *trigger.Trigger) (Lesson, error) {
	l, err := c.Update(id, func(p *Page) {
		p.Trigger = t
		p.TriggerFault = ""
	})
	if err != nil || t == nil {
		return l, err
	}
	return c.Promote(l.ID)
}
