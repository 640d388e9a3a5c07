package suggest

import (
	"context"
	"fmt"
	"slices"

	"mull/internal/app/relapse"
	"mull/internal/files/cache"
	"mull/internal/history"
	"mull/seeds"
)

// A look through a large history takes most of a second, which no turn should cost.
// So each look leaves a note, and a turn's few new signals are compared with that.
// If the note misleads, a suggestion comes late: at the latest, when the session ends.

// lastLook is that note. Losing it costs one more look.
type lastLook struct {
	// Waiting are the ids of the suggestions that waited afterwards, and Rules the keys of the project's rules.
	Waiting []string
	Rules   []string
	// Signs has those of each of the rules, by its key.
	Signs map[string]relapse.Signs
	// Judged are the keys of the messages and signals that turns have brought, so that each is a reason only once.
	Judged []int64
}

// mostRemembered bounds the judged signals in the note.
const mostRemembered = 2000

func (s Suggester) noteFile() cache.File[lastLook] {
	format := fmt.Sprint("last look 3, rules ", history.RulesVersion)
	return cache.File[lastLook]{Path: s.Paths.LastLook(s.Project.Identity), Format: format}
}

// noteLook keeps what a look found. A note that cannot be saved is no error.
func (s Suggester) noteLook(found survey, waiting []seeds.Seed, judged []int64) {
	note := lastLook{Waiting: sortedIDs(waiting), Rules: sortedKeys(found.rules), Judged: judged}
	note.Signs = map[string]relapse.Signs{}
	for _, rule := range found.rules {
		note.Signs[rule.Key] = rule.Signs
	}
	_ = s.noteFile().Save(note)
}

func sortedIDs(all []seeds.Seed) []string {
	var ids []string
	for _, seed := range all {
		ids = append(ids, seed.ID)
	}
	slices.Sort(ids)
	return ids
}

func sortedKeys(rules []relapse.Rule) []string {
	var keys []string
	for _, rule := range rules {
		keys = append(keys, rule.Key)
	}
	slices.Sort(keys)
	return keys
}

// worthALook reports whether there could be a candidate that the last look did not find.
// It adds the new signals to the note, and saves that only if they call for no look.
func (s Suggester) worthALook(
	ctx context.Context, note *lastLook, changes history.Changes, waiting []seeds.Seed,
) (bool, error) {
	placeIsFreed := !slices.Equal(note.Waiting, sortedIDs(waiting))
	commitIsReverted := changes.Commits && changes.Kinds[history.Revert]
	if placeIsFreed || commitIsReverted {
		return true, nil
	}
	if len(changes.Sessions) == 0 {
		return false, nil
	}
	rules, _ := s.Relapses.Rules(s.Lessons.Scan())
	if !slices.Equal(note.Rules, sortedKeys(rules)) {
		return true, nil
	}
	offered, err := s.readOffered()
	if err != nil {
		return false, err
	}

	var t turnCheck
	worthIt := false
	err = s.History.Read(ctx, func(ix *history.Index) error {
		t = turnCheck{note: *note, offered: offered, scope: s.historyScope()}
		worthIt = t.anyMatters(ix, rules, changes.Sessions)
		return nil
	})
	if err != nil {
		return false, err
	}
	*note = t.note
	if !worthIt {
		_ = s.noteFile().Save(*note)
	}
	return worthIt, nil
}

// turnCheck compares new signals with the note of the last look, and adds them to it.
type turnCheck struct {
	note    lastLook
	offered marks
	scope   history.Scope
}

func (t *turnCheck) anyMatters(ix *history.Index, rules []relapse.Rule, sessions []string) bool {
	messages, signals := t.takeUnjudged(ix, sessions)
	isFix := func(s history.Signal) bool { return s.Kind == history.Fix }
	news := relapse.NewsOf(messages, slices.DeleteFunc(slices.Clone(signals), isFix))
	for _, rule := range rules {
		rule.Signs = t.note.Signs[rule.Key]
		if !rule.IsAboutAnError() && !slices.Contains(t.offered, ruleMark(rule)) && news.MayConcern(rule) {
			return true
		}
	}
	looked := map[string]bool{}
	for _, signal := range signals {
		if !looked[signal.Signature] && t.errorRecurs(ix, signal) {
			return true
		}
		looked[signal.Signature] = true
	}
	return false
}

// takeUnjudged returns the sessions' messages, errors and fixes that no turn has brought before.
// A message is known by its time.
func (t *turnCheck) takeUnjudged(ix *history.Index, sessions []string) (messages []history.Message, signals []history.Signal) {
	take := func(key int64) bool {
		isNew := !slices.Contains(t.note.Judged, key)
		if isNew {
			t.note.Judged = append(t.note.Judged, key)
		}
		return isNew
	}
	for _, session := range sessions {
		for _, m := range ix.Messages(session) {
			if take(m.Time.UnixMilli()) {
				messages = append(messages, m)
			}
		}
		for _, signal := range ix.SignalsOf(session, history.Error, history.Fix) {
			if take(signal.Key) {
				signals = append(signals, signal)
			}
		}
	}
	t.note.Judged = t.note.Judged[max(0, len(t.note.Judged)-mostRemembered):]
	return messages, signals
}

// errorRecurs reports whether the error of a signal could be suggested, and has not been.
func (t *turnCheck) errorRecurs(ix *history.Index, signal history.Signal) bool {
	if signal.Signature == "" || slices.Contains(t.offered, signatureMark(signal)) {
		return false
	}
	recently := func(kind history.Kind) []history.Signal {
		signals := ix.SignalsWithSignature(t.scope, kind, signal.Signature)
		return slices.DeleteFunc(signals, func(other history.Signal) bool { return signal.Time.Sub(other.Time) > recent })
	}
	return len(recurringErrors(recently(history.Error), recently(history.Fix))) > 0
}
