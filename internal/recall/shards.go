package recall

import (
	"hash/crc32"
	"strconv"

	"mull/internal/files/cache"
	"mull/internal/project/state"
)

// shards is a large map of lists, spread over small cache files so that one key can be read without the rest.
// With 19,000 tasks, loading all their details with the table took 19 ms in place of 7.
type shards[T any] struct {
	files state.Series
	count int
}

// saveShards writes a map, and returns the number of files that it took.
func saveShards[T any](files state.Series, all map[string][]T) (int, error) {
	const mostPerFile = 200
	items := 0
	for _, list := range all {
		items += len(list)
	}
	// The count grows by doubling, so that a key seldom moves while a hook is looking for it.
	s := shards[T]{files: files, count: 1}
	for s.count*mostPerFile < items {
		s.count *= 2
	}

	contents := make([]map[string][]T, s.count)
	for i := range contents {
		contents[i] = map[string][]T{}
	}
	for key, list := range all {
		contents[s.numberOf(key)][key] = list
	}
	for i, content := range contents {
		if err := s.file(i).Save(content); err != nil {
			return 0, err
		}
	}
	return s.count, nil
}

// get returns a key's list, which may be empty. If ok is false, its file is missing or damaged.
func (s shards[T]) get(key string) (list []T, ok bool) {
	content, ok := s.file(s.numberOf(key)).Load()
	return content[key], ok
}

// all returns every item that can be read.
func (s shards[T]) all() []T {
	var items []T
	for number := range s.count {
		content, _ := s.file(number).Load()
		for _, list := range content {
			items = append(items, list...)
		}
	}
	return items
}

func (s shards[T]) numberOf(key string) int {
	return int(crc32.ChecksumIEEE([]byte(key)) % uint32(s.count))
}

func (s shards[T]) file(number int) cache.File[map[string][]T] {
	return cache.File[map[string][]T]{
		Path:   s.files.File(number),
		Format: memoryFormat() + ", one of " + strconv.Itoa(s.count),
	}
}
