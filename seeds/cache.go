package seeds

import "mull/internal/files/cache"

// cacheFormat must change whenever Entry does, or the way it is read from a seed.
const cacheFormat = "mull seed cache 5"

// listingCache holds the last listing, so that the browser's first frame need not wait for a scan.
// Entries name their files, so the cache of a store that is reached by another path does not count.
func (s *Store) listingCache() cache.File[[]*Entry] {
	return cache.File[[]*Entry]{Path: s.cacheFile, Format: cacheFormat + " of " + s.seedsDir()}
}

// saveCache ignores a failure, which only makes the next scan slower.
func (s *Store) saveCache(listing Listing) {
	_ = s.listingCache().Save(listing.entries)
}
