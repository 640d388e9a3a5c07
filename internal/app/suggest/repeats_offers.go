package suggest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mull/internal/app/repeats"
	"mull/internal/history"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/seeds"
)

// offer records that a repeat has become a seed. A repeat grows and its wording shifts, so it is known by its messages.
type offer struct {
	Messages []string `json:"messages"`
	Seed     string   `json:"seed,omitempty"`
	// Announced is set once a prompt has been answered with the notice.
	Announced bool `json:"announced,omitempty"`
}

func offerOf(item repeats.Item, seed string) offer {
	o := offer{Seed: seed}
	for _, m := range item.Messages {
		// The prompt that has just been typed has no line yet.
		if m.Line > 0 {
			o.Messages = append(o.Messages, project.Hash(fmt.Sprint(m.Session, ":", m.Line)))
		}
	}
	return o
}

type offers []offer

// indexOf returns the place of the offer that has most of its messages in common with the item, or -1.
func (all offers) indexOf(item repeats.Item) int {
	has := map[string]bool{}
	for _, mark := range offerOf(item, "").Messages {
		has[mark] = true
	}
	best := -1
	bestOverlap := 0.0
	for i, o := range all {
		shared := len(slices.DeleteFunc(slices.Clone(o.Messages), func(mark string) bool { return !has[mark] }))
		overlap := float64(shared) / float64(len(has)+len(o.Messages)-shared)
		if 2*shared > len(o.Messages) && overlap > bestOverlap {
			best = i
			bestOverlap = overlap
		}
	}
	return best
}

func (all offers) haveSeed(id string) bool {
	return slices.ContainsFunc(all, func(o offer) bool { return o.Seed == id })
}

func (s Suggester) readOffers() (all offers, err error) {
	err = s.Lessons.Decisions().Read(decisions.RepeatsOffered, &all)
	return all, err
}

// saveOffers relies on the caller's holding the derived lock since it read them.
func (s Suggester) saveOffers(all offers) error {
	return s.Lessons.Decisions().Write(decisions.RepeatsOffered, all)
}

// IsRepeat reports whether a seed was suggested for a repeat.
func (s Suggester) IsRepeat(seed *seeds.Entry) bool {
	return s.hasOffer(seed.ID) || isOfCorrection(seed)
}

func (s Suggester) hasOffer(seedID string) bool {
	all, _ := s.readOffers()
	return all.haveSeed(seedID)
}

// isOfCorrection recognises what format 1 suggested in place of a repeat.
func isOfCorrection(seed *seeds.Entry) bool {
	return seed.Suggested && strings.HasPrefix(seed.Title, "Recurring correction: ")
}

// adoptCorrections makes offers of the repeats that format 1 suggested as corrections,
// so that one which waits is reworded, and one which was dismissed stays away.
func (s Suggester) adoptCorrections(ctx context.Context, waiting []seeds.Seed, offered marks) error {
	all, err := s.readOffers()
	if err != nil || len(offered) == 0 {
		return err
	}
	items, err := s.Repeats.Latest(ctx, false)
	if err != nil {
		return err
	}
	suggested := map[seeds.Source]bool{}
	err = s.History.Read(ctx, func(ix *history.Index) error {
		for _, correction := range ix.Signals(s.historyScope(), history.Correction) {
			suggested[sourceOf(correction)] = offered.hasAny(correctionMarks(correction))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, item := range items {
		c := describeRepeat(item)
		wasSuggested := slices.ContainsFunc(c.sources, func(source seeds.Source) bool { return suggested[source] })
		if !wasSuggested || all.indexOf(item) >= 0 {
			continue
		}
		adopted := offerOf(item, "")
		at := slices.IndexFunc(waiting, func(seed seeds.Seed) bool { return isOfCorrection(&seed.Entry) && c.succeeds(seed) })
		if at >= 0 {
			adopted.Seed = waiting[at].ID
		}
		all = append(all, adopted)
	}
	return s.saveOffers(all)
}
