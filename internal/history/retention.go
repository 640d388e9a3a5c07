package history

import "mull/internal/project/decisions"

// retention is the period that the user has confirmed. Whatever grows older than that goes unasked.
type retention struct {
	// Days is 0 if none is confirmed.
	Days int `json:"days"`
	// From, in Unix milliseconds, spares what an earlier edit had hidden and was too old already.
	From int64 `json:"from,omitempty"`
}

// readRetention takes a damaged file for no confirmation, which deletes nothing.
func (s *Store) readRetention() (r retention) {
	if s.decisions.Read(decisions.Retention, &r) != nil {
		return retention{}
	}
	return r
}

// under returns what holds of a confirmation under today's setting: whoever agreed to a period agreed to a longer one.
func (r retention) under(b bounds) retention {
	if r.Days == 0 || b.days == 0 {
		return retention{}
	}
	r.Days = max(r.Days, b.days)
	return r
}

// unconfirmedDays returns the bounds' period if it is yet to be confirmed, or else 0.
func (s *Store) unconfirmedDays(b bounds) int {
	if s.readRetention().under(b).Days == b.days {
		return 0
	}
	return b.days
}

// aged returns what has outgrown the confirmed period.
func (ix *Index) aged(scope Scope, b bounds) selection {
	if b.days == 0 {
		return selection{}
	}
	confirmed := ix.store.readRetention().under(b)
	b.days = confirmed.Days
	return ix.between(scope, confirmed.From, b.cutoff())
}

// hasAged looks at every project, unless the update is narrow.
func (u *update) hasAged() bool {
	return !u.aged(Scope{Project: u.Project, All: !u.narrow}, u.bounds).isEmpty()
}

func (u *update) removeAged() {
	if u.hasAged() {
		aged := u.aged(Scope{All: true}, u.bounds)
		u.removing(func() { u.remove(aged) })
		u.report.Removed = len(aged.Sessions)
	}
}

var takeFormerBounds = newQuery[string]("DELETE FROM meta WHERE name = 'pruned to' RETURNING value")

// reviseRetention lets a confirmation lapse with its setting, so that the same number, typed a year later, deletes nothing.
func (u *update) reviseRetention() {
	before := u.store.readRetention()
	after := before.under(u.bounds)
	if former, found := takeFormerBounds.find(u.Index, params{}); found && former == u.bounds.fingerprint() {
		after = retention{Days: u.bounds.days}
	}
	if after != before {
		u.fail(u.store.decisions.Write(decisions.Retention, after))
	}
}
