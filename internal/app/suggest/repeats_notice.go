package suggest

import (
	"context"
	"errors"

	"mull/internal/app/repeats"
	"mull/internal/files/safefile"
	"mull/seeds"
)

// Notice is a repeat that has just been said again, with the seed that waits for it.
type Notice struct {
	Sessions int
	Seed     string
}

// AfterPrompt returns the first unkept repeat that a prompt says again, unless that has been announced or dismissed.
// It opens no index, and for nearly every prompt reads one small file.
func (s Suggester) AfterPrompt(ctx context.Context, session, prompt string) (notice Notice, err error) {
	if !s.enabled() || !s.Repeats.Watch().Hears(prompt) {
		return notice, nil
	}
	err = safefile.LockedUntil(ctx, s.History.DerivedLock(), func() error {
		for _, item := range s.Repeats.SaidAgain(session, prompt) {
			if !item.WantsKeeping() {
				continue
			}
			seed, err := s.announce(item)
			if err != nil || seed != "" {
				notice = Notice{Sessions: item.Sessions, Seed: seed}
				return err
			}
		}
		return nil
	})
	if ctx.Err() != nil && notice.Seed == "" {
		return notice, nil // An update is under way. The notice waits for the next time.
	}
	return notice, err
}

// announce returns the id of the repeat's seed, which it writes if need be, or "" if there is nothing to say.
func (s Suggester) announce(item repeats.Item) (string, error) {
	all, err := s.readOffers()
	if err != nil {
		return "", err
	}
	at := all.indexOf(item)
	if at < 0 {
		seed, err := s.writeRepeat(item)
		if err != nil && !errors.Is(err, seeds.ErrDuplicate) {
			return "", err
		}
		at = len(all)
		all = append(all, offerOf(item, seed.ID))
	}
	if all[at].Announced {
		return "", nil
	}
	seed, err := s.Seeds.Get(all[at].Seed)
	if err != nil || !seed.Undecided() {
		return "", nil //nolint:nilerr // The user has deleted it.
	}
	if _, err := s.update(seed, item); err != nil {
		return "", err
	}
	if seed.Freshness(s.Clock.Now()) == seeds.Asleep {
		if _, err := s.Seeds.Wake(seed.ID); err != nil {
			return "", err
		}
	}
	all[at].Announced = true
	return seed.ID, s.saveOffers(all)
}
