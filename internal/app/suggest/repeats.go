package suggest

import (
	"context"
	"errors"
	"slices"
	"time"

	"mull/internal/app/repeats"
	"mull/internal/history"
	"mull/internal/project/config"
	"mull/seeds"
)

// mostFoundWaiting is how many repeats may wait once a model has found them, since the user has asked for that.
const mostFoundWaiting = 10

// repeatsInTurn brings the waiting seeds of repeats up to date, and returns the repeats that get a free place.
// Repeats have places of their own, so that no other suggestion keeps one waiting.
func (s Suggester) repeatsInTurn(ctx context.Context, afterTurn bool) (chosen []repeats.Item, err error) {
	items, err := s.Repeats.Latest(ctx, afterTurn)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	all, err := s.readOffers()
	if err != nil {
		return nil, err
	}
	waiting, err := s.waiting()
	if err != nil {
		return nil, err
	}
	waiting = slices.DeleteFunc(waiting, func(seed seeds.Seed) bool { return !all.haveSeed(seed.ID) })
	taken := len(waiting)
	since, err := s.recentSince(ctx)
	if err != nil {
		return nil, err
	}

	var unoffered []repeats.Item
	for _, item := range s.Repeats.Standing(items) {
		at := all.indexOf(item)
		if at < 0 {
			unoffered = append(unoffered, item)
			continue
		}
		place := slices.IndexFunc(waiting, func(seed seeds.Seed) bool { return seed.ID == all[at].Seed })
		if place < 0 {
			continue
		}
		withdrawn, err := s.update(waiting[place], item)
		if err != nil {
			return nil, err
		}
		if withdrawn {
			taken--
		}
		waiting = slices.Delete(waiting, place, place+1)
	}
	for _, item := range statedRuleSecond(slices.DeleteFunc(unoffered, isUnwanted)) {
		if hasPlace(item, taken+len(chosen), since) {
			chosen = append(chosen, item)
		}
	}
	return chosen, nil
}

func isUnwanted(item repeats.Item) bool { return !item.WantsKeeping() }

// statedRuleSecond moves up the best rule that was stated as lasting, which counts alone would keep waiting for good.
func statedRuleSecond(items []repeats.Item) []repeats.Item {
	at := slices.IndexFunc(items, func(item repeats.Item) bool { return item.Lasting })
	if at <= 1 {
		return items
	}
	stated := items[at]
	return slices.Insert(slices.Delete(items, at, at+1), 1, stated)
}

func hasPlace(item repeats.Item, taken int, since time.Time) bool {
	if item.FoundBy == repeats.ByModel {
		return taken < mostFoundWaiting
	}
	return taken < mostWaiting && !item.Messages[0].Time.Before(since)
}

func (s Suggester) recentSince(ctx context.Context) (since time.Time, err error) {
	err = s.History.Read(ctx, func(ix *history.Index) error {
		since = recentSince(ix, s.historyScope(), s.Clock.Now())
		return nil
	})
	return since, err
}

// update rewords a repeat's seed, or withdraws it if the repeat has been kept or taken back. One that the user has touched stays.
func (s Suggester) update(seed seeds.Seed, item repeats.Item) (withdrawn bool, err error) {
	offered, err := s.readOffered()
	if err != nil || !s.isUntouched(seed, offered) {
		return false, err
	}
	if item.KeptAs != "" || item.ReversedBy != nil {
		return true, s.withdraw(seed, offered)
	}
	c := describeRepeat(item)
	isCurrent := c.content.Title == seed.Title && c.seedContent().Rationale == seed.Rationale
	// The index may not have the prompt yet that made it a repeat.
	if isCurrent || !item.IsEstablished() {
		return false, nil
	}
	_, err = s.reword(seed, c, offered)
	return false, err
}

// writeRepeats writes the best last, since the browser lists the newest first.
func (s Suggester) writeRepeats(items []repeats.Item) (written []seeds.Seed, err error) {
	for _, item := range slices.Backward(items) {
		seed, err := s.writeRepeat(item)
		if errors.Is(err, seeds.ErrDuplicate) {
			continue
		}
		if err != nil {
			return written, err
		}
		written = append(written, seed)
	}
	return written, nil
}

// writeRepeat records the offer for a duplicate too, and returns the seed in the way with seeds.ErrDuplicate.
func (s Suggester) writeRepeat(item repeats.Item) (seeds.Seed, error) {
	all, offersErr := s.readOffers()
	offered, offeredErr := s.readOffered()
	if err := errors.Join(offersErr, offeredErr); err != nil {
		return seeds.Seed{}, err
	}
	seed, writeErr := s.Seeds.Write(s.seedScope(), describeRepeat(item).seedContent(), s.Config.Number(config.TTLHours))
	if writeErr != nil && !errors.Is(writeErr, seeds.ErrDuplicate) {
		return seed, writeErr
	}
	if err := s.saveOffers(append(all, offerOf(item, seed.ID))); err != nil {
		return seed, err
	}
	if writeErr != nil {
		return seed, writeErr
	}
	return seed, s.saveOffered(append(offered, textMark(seed)))
}
