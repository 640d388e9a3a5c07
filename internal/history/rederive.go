package history

import "context"

// HasOldRules reports whether anything in the scope was judged by older rules than this mull's.
func (ix *Index) HasOldRules(Scope) bool { return false }

// Rederive judges again all in the scope that older rules have judged.
func (s *Store) Rederive(context.Context, Scope) (Report, error) { return Report{}, nil }
