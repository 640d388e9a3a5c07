package seeds

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text"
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
	entries, ok := s.listingCache().Load()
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
		trash, _ := scanFolder(s.trashDir, nil)
		if deleted, trashErr := trash.find(id); trashErr == nil {
			return Seed{}, hint.Add(err, "it is in the trash; run: mull seed restore %s", deleted.ShortID())
		}
		return Seed{}, hint.Add(err, `"mull seed list all" shows this project's seeds`)
	} else if err != nil {
		return Seed{}, err
	}
	return entry.Load()
}

var errNoMatch = errors.New("no seed matches")

func (l Listing) find(part string) (*Entry, error) {
	if strings.TrimSpace(part) == "" {
		return nil, hint.Add(errors.New("no seed id was given"), `"mull seed list" shows the ids`)
	}
	var matches []*Entry
	for _, entry := range l.entries {
		if entry.ID == part {
			return entry, nil
		}
		if strings.Contains(entry.ID, part) {
			matches = append(matches, entry)
		}
	}
	if len(matches) > 1 {
		return nil, hint.Add(fmt.Errorf("%q matches %d seeds", part, len(matches)),
			"give more of the id, such as %s (%s)", matches[0].ID, text.Clip(matches[0].Title, 40))
	}
	// A damaged file that matches may be the one meant, so it is not passed over.
	for _, problem := range l.Damaged {
		damage, ok := errors.AsType[*damageError](problem)
		if ok && !errors.Is(problem, errCopy) && strings.Contains(filepath.Base(damage.path), part) {
			return nil, hint.Add(problem, "fix or remove that file; mull leaves it as it is")
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%w %q", errNoMatch, part)
	}
	return matches[0], nil
}

// transaction is a set of changes made under the store's lock.
type transaction struct {
	*Store
	changed map[string]*Entry // by path; nil for a removed seed
}

func (s *Store) change(do func(*transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return safefile.Locked(filepath.Join(s.dir, ".seeds.lock"), func() error {
		// With the lock held, whatever is staged was left by a killed process.
		safefile.KeepNewest(s.stagingDir(), 0)
		tx := &transaction{s, map[string]*Entry{}}
		defer tx.publish()
		return do(tx)
	})
}

// publish brings the known listing and the cache in step with what was written,
// so that the next first frame is already right.
func (tx *transaction) publish() {
	known, ok := tx.Known()
	if !ok || len(tx.changed) == 0 {
		return
	}
	known.entries = slices.DeleteFunc(slices.Clone(known.entries), func(e *Entry) bool {
		_, changed := tx.changed[e.Path]
		return changed
	})
	for _, entry := range tx.changed {
		if entry != nil {
			known.entries = append(known.entries, entry)
		}
	}
	sortNewestFirst(known.entries)
	tx.known.Store(&known)
	tx.saveCache(known)
}

func (tx *transaction) put(path string, doc jsondoc.Doc) (Seed, error) {
	seed, err := parseSeed(doc)
	if err != nil {
		return Seed{}, err
	}
	data := jsondoc.Indent(doc)
	if len(data) > maxSeedSize {
		return Seed{}, fmt.Errorf("the seed would be larger than the limit of %d MB", maxSeedSize/safefile.MB)
	}
	if err := safefile.WriteStaged(tx.stagingDir(), path, data); err != nil {
		return Seed{}, err
	}
	seed.Path = path
	if info, err := os.Stat(path); err == nil {
		seed.Version = versionOf(info)
	}
	tx.changed[path] = new(seed.Entry)
	return seed, nil
}

// update applies edit to one seed as it is on disk under the lock.
func (s *Store) update(id string, edit func(*transaction, Seed) (jsondoc.Doc, error)) (updated Seed, err error) {
	err = s.change(func(tx *transaction) error {
		seed, err := tx.get(id)
		if err != nil {
			return err
		}
		doc, err := edit(tx, seed)
		if updated = seed; err == nil && doc != seed.doc {
			updated, err = tx.put(seed.Path, doc)
		}
		return err
	})
	return updated, err
}
