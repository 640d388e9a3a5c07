package seeds

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
)

// Store is a seed store on disk. It is safe for concurrent use, also by other processes.
type Store struct {
	dir       string
	trashDir  string
	cacheFile string
	seenDir   string
	now       func() time.Time

	// mu orders scans and changes, so that known never goes back in time.
	mu    sync.Mutex
	known atomic.Pointer[Listing]
}

// Open returns the store in dir, with its trash and cache in stateDir. It touches none of the seeds.
func Open(dir, stateDir string) *Store {
	paths := state.Open(stateDir)
	return &Store{
		dir:       dir,
		trashDir:  paths.Trash(dir),
		cacheFile: paths.SeedsCache(dir),
		seenDir:   paths.Seen(dir),
		now:       clock.System(),
	}
}

func (s *Store) seedsDir() string   { return filepath.Join(s.dir, "seeds") }
func (s *Store) stagingDir() string { return filepath.Join(s.dir, "tmp", "mull") }

// Known returns the store as it was last seen, from memory or the cache, without
// looking at any seed. ok is false if it has never been seen.
func (s *Store) Known() (listing Listing, ok bool) {
	if known := s.known.Load(); known != nil {
		return *known, true
	}
	entries, ok := s.loadCache()
	if !ok {
		return Listing{}, false
	}
	s.known.CompareAndSwap(nil, &Listing{entries: entries})
	return *s.known.Load(), true
}

// Glance is for callers that cannot wait: it checks a small store, which takes a
// millisecond or two, and trusts the cache for a large one. checked says which.
func (s *Store) Glance() (listing Listing, checked bool, err error) {
	const smallStore = 300
	if known, ok := s.Known(); ok && len(known.entries) > smallStore {
		return known, false, nil
	}
	listing, err = s.Scan()
	return listing, true, err
}

// Scan returns the store as it is now, reading only the files that have changed.
func (s *Store) Scan() (Listing, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scan()
}

func (s *Store) scan() (Listing, error) {
	before, _ := s.Known()
	listing, err := scanFolder(s.seedsDir(), before.entries)
	if err != nil {
		return Listing{}, err
	}
	s.known.Store(&listing)
	if !slices.Equal(before.entries, listing.entries) {
		s.saveCache(listing)
	}
	return listing, nil
}

// Get returns the seed with this id, or the only one whose id contains it.
func (s *Store) Get(id string) (Seed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.get(id)
}

func (s *Store) get(id string) (Seed, error) {
	// A whole id that is already known needs no scan.
	known, _ := s.Known()
	if at := slices.IndexFunc(known.entries, func(e *Entry) bool { return e.ID == id }); at >= 0 {
		if seed, err := known.entries[at].Load(); err == nil && seed.ID == id {
			return seed, nil
		}
	}
	listing, err := s.scan()
	if err != nil {
		return Seed{}, err
	}
	entry, err := listing.find(id)
	if errors.Is(err, errNoMatch) {
		return Seed{}, s.withWhereToLook(err, id)
	}
	if err != nil {
		return Seed{}, err
	}
	return entry.Load()
}

// withWhereToLook adds the next step to the error for an id that matches no seed.
func (s *Store) withWhereToLook(err error, id string) error {
	trash, _ := s.Trash()
	if deleted, trashErr := trash.find(id); trashErr == nil {
		return hint.Add(err, "it is in the trash; run: mull seed restore %s", deleted.ShortID())
	}
	return hint.Add(err, `"mull seed list all" shows this project's seeds`)
}
