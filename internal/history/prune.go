package history

import (
	"context"

	"mull/internal/project/config"
	"mull/internal/project/decisions"
)

// Amount is how much history there is of some kind.
type Amount struct {
	Sessions int `json:"sessions"`
	// SourcesLost counts the sessions among them that cannot be read again, since their transcripts are gone.
	SourcesLost int `json:"sources_lost"`
	Commits     int `json:"commits"`
}

// IsZero reports whether there is none.
func (a Amount) IsZero() bool { return a == Amount{} }

var selectOrigins = newQuery[sessionRow]("SELECT project, source, transcript FROM main.sessions WHERE key" + inSessions)

func (ix *Index) amountOf(chosen selection) Amount {
	amount := Amount{Sessions: len(chosen.Sessions), Commits: len(chosen.Commits)}
	selectOrigins.each(ix, params{"sessions": listOf(chosen.Sessions)}, func(s sessionRow) {
		origin := s.Transcript
		if s.Source == fromEntire {
			origin = s.Project
		}
		if isGone(origin) {
			amount.SourcesLost++
		}
	})
	return amount
}

// Hidden is what the settings hide, in all projects.
type Hidden struct {
	Amount
	// Settings names those that hide some of it.
	Settings []string `json:"settings"`
}

// Hidden returns what this read does not see.
func (ix *Index) Hidden() Hidden {
	hidden := Hidden{Amount: ix.amountOf(ix.view.hidden), Settings: []string{}}
	for _, name := range boundingSettings {
		if !hidden.IsZero() && !ix.ruledOut(Scope{All: true}, ix.view.bounds.only(name)).isEmpty() {
			hidden.Settings = append(hidden.Settings, name)
		}
	}
	return hidden
}

// Removal is a deletion that waits for the user's word. It can take no more than it has counted.
type Removal struct {
	Amount
	// Days is the retention period that it would confirm, or 0.
	Days int
	// Projects are those that would lose history.
	Projects []string
	chosen   selection
}

// IsEmpty reports whether there is nothing to confirm.
func (r Removal) IsEmpty() bool { return r.IsZero() && r.Days == 0 }

// RemovalBy returns what a new value of a setting would rule out. What is hidden already is no part of that.
func (s *Store) RemovalBy(ctx context.Context, name, value string) (Removal, error) {
	settings := config.Load(s.dirs)
	before := s.boundsOf(settings)
	after := s.boundsOf(settings.With(name, value)).only(name)
	after.now = before.now
	everywhere := Scope{All: true}
	return s.planRemoval(ctx, s.unconfirmedDays(after), func(ix *Index) selection {
		hidden := ix.ruledOut(everywhere, before).minus(ix.aged(everywhere, before))
		if name == config.Include {
			hidden = hidden.plus(ix.ofVanishedRepositories())
		}
		return ix.ruledOut(everywhere, after).minus(hidden)
	})
}

// ofVanishedRepositories returns the history of those that are no longer in their place.
// They may have moved into the very folder that is being included, which mull learns only when it is run there.
func (ix *Index) ofVanishedRepositories() (vanished selection) {
	for _, project := range selectLoggedProjects.all(ix, params{"scope": Scope{All: true}.only()}) {
		if isGone(project) {
			vanished = vanished.plus(ix.between(Scope{Project: project}, 0, endOfTime))
		}
	}
	return vanished
}

// RemovalOfHidden returns all that is hidden in a scope. The retention period holds for all projects,
// and so is not confirmed by the removal of one.
func (s *Store) RemovalOfHidden(ctx context.Context, scope Scope) (Removal, error) {
	b, err := s.bounds()
	if err != nil {
		return Removal{}, err
	}
	days := 0
	if scope.All {
		days = s.unconfirmedDays(b)
	}
	return s.planRemoval(ctx, days, func(ix *Index) selection { return ix.ruledOut(scope, b) })
}

var selectOwners = newQuery[string]("SELECT DISTINCT project FROM main.sessions WHERE key" + inSessions + " ORDER BY project")

func (s *Store) planRemoval(ctx context.Context, days int, choose func(*Index) selection) (Removal, error) {
	removal := Removal{Days: days}
	if !s.Exists() {
		return removal, nil
	}
	err := s.Read(WithHidden(ctx), func(ix *Index) error {
		removal.chosen = choose(ix)
		removal.Amount = ix.amountOf(removal.chosen)
		removal.Projects = selectOwners.all(ix, params{"sessions": listOf(removal.chosen.Sessions)})
		return nil
	})
	return removal, err
}

// Prune carries out a removal that the user has confirmed, as far as the settings still call for it.
func (s *Store) Prune(ctx context.Context, removal Removal) (removed Amount, err error) {
	b, err := s.bounds()
	if err != nil {
		return removed, err
	}
	confirm := func(from int64) error {
		if removal.Days == 0 || removal.Days != b.days {
			return nil
		}
		return s.decisions.Write(decisions.Retention, retention{Days: b.days, From: from})
	}
	if !s.Exists() {
		return removed, confirm(0)
	}
	err = s.write(ctx, func(ix *Index) error {
		everywhere := Scope{All: true}
		s.absorbCopy(ix)
		ruledOut := ix.ruledOut(everywhere, b)
		going := ruledOut.minus(ruledOut.minus(removal.chosen))
		if !going.isEmpty() {
			removed = ix.amountOf(going)
			ix.removing(func() {
				ix.remove(going)
				ix.setMeta("bounds", "unknown") // Whatever the settings are at the next update, it looks at these sources again.
			})
		}
		from := b.cutoff()
		if ix.between(everywhere, 0, from).isEmpty() {
			from = 0
		}
		if ix.err == nil {
			ix.fail(confirm(from))
		}
		s.scrub(ix)
		return nil
	})
	return removed, err
}
