package state

import "mull/internal/project"

// storeName tells seed stores apart, since one state folder may serve several.
func storeName(store string) string { return project.Hash(project.RealPath(store)) }

// Trash holds the seeds that were deleted from a store.
func (f Folder) Trash(store string) string { return f.path("kept", "trash", storeName(store)) }

// SeedsCache holds a store's last listing.
func (f Folder) SeedsCache(store string) string {
	return f.path("cache", "seeds-"+storeName(store))
}

// Seen records when the user last looked at each project's seeds in a store.
func (f Folder) Seen(store string) string { return f.path("activity", "seen", storeName(store)) }

// Drafts holds the prompts that mull replaced, and texts that could not be saved elsewhere.
func (f Folder) Drafts() string { return f.path("kept", "drafts") }
