package recall

import (
	"cmp"
	"maps"
	"slices"

	"mull/internal/text/words"
)

// This is the whole rule for past tasks. Both requests must stand alone, and the earlier one must have led to
// edits in another session. It is then recalled if either of these holds:
//
//   - It is plainly like the new request, and all such tasks edited some file in common.
//     If they did not, the words are a formula, such as "fix the review comments", and say nothing of the work.
//   - It edited a file that the new request names, and few other tasks did.
const (
	// fewestWords is how many words of subject a request needs to stand alone, and two must share to be alike.
	fewestWords = 3
	// alike is the likeness of two requests that are plainly alike: about the share of words that they have in common.
	alike = 0.6
	// mostEditors is how many tasks may have edited a file, for its name to single them out.
	mostEditors = 5
)

// match is a past task, compared with a request.
type match struct {
	task pastTask
	// shared counts the words of subject that both requests have, and likeness is their cosine.
	shared   int
	likeness float64
	// named has the files that it is recalled for.
	named []string
}

// score is at least alike for any task that is recalled.
func (m match) score() float64 {
	if len(m.named) > 0 {
		return max(alike, m.likeness)
	}
	return m.likeness
}

func likestFirst(a, b match) int {
	return cmp.Or(cmp.Compare(b.likeness, a.likeness), latestFirst(a.task, b.task))
}

func mostNamedFirst(a, b match) int {
	return cmp.Or(cmp.Compare(len(b.named), len(a.named)), latestFirst(a.task, b.task))
}

// findings are what a project's past has on a request.
type findings struct {
	// recalled are the tasks that meet the rule, best first. If there are none, whyNone is the reason.
	recalled []match
	whyNone  cause
	// similar are the tasks that advice may rest on: the recalled ones, and then those that come near.
	similar []match
	// closest is the highest score of any task that could be recalled.
	closest float64
	// novel is set if the project has a past, and nothing in it is like the request.
	novel bool
}

// toTell returns only the best two, so that a session is not given ever worse ones as it goes on.
func (f findings) toTell() []match { return f.recalled[:min(len(f.recalled), 2)] }

// find applies the rule.
func (v *view) find(r request) findings {
	// Only advice goes by these: a task that is similar counts toward it, and one that is unlike all others is novel.
	const similar, unlike, fewestTasks = 0.4, 0.2, 5
	if !r.standsAlone {
		return findings{whyNone: leansOnContext}
	}

	var found findings
	var near, withName []match
	earlier, isFamiliar := 0, false
	for task, shared := range v.sharing(r.subject) {
		if task.ended() >= v.now {
			continue
		}
		m := match{task: task, shared: shared, likeness: words.Likeness(shared, len(r.subject), task.wordCount())}
		hasName := len(r.paths) > 0 && task.editedDirectly(r.hasNameOf)
		earlier++
		isFamiliar = isFamiliar || hasName || m.likeness >= unlike
		mayMatter := hasName || m.likeness >= similar || m.likeness > found.closest
		if !mayMatter || !v.mayRecall(task) {
			continue
		}
		found.closest = max(found.closest, m.likeness)
		if m.likeness >= similar {
			near = append(near, m)
		}
		if hasName {
			withName = append(withName, m)
		}
	}
	found.novel = earlier >= fewestTasks && !isFamiliar

	slices.SortFunc(near, likestFirst)
	found.recalled, found.whyNone = plainlyAlike(near)
	found.recalled = appendOthers(found.recalled, editorsOfNamedFiles(r, withName))
	found.similar = appendOthers(slices.Clone(found.recalled), near)
	for _, m := range found.recalled {
		found.closest = max(found.closest, m.score())
	}
	return found
}

// plainlyAlike is the first half of the rule. With no tasks, it returns the reason.
func plainlyAlike(near []match) ([]match, cause) {
	like := slices.DeleteFunc(slices.Clone(near), func(m match) bool {
		return m.likeness < alike || m.shared < fewestWords
	})
	if len(like) == 0 {
		return nil, nothingAlike
	}
	inCommon := like[0].task.files()
	for _, other := range like[1:] {
		edited := other.task.files()
		inCommon = slices.DeleteFunc(inCommon, func(file string) bool { return !slices.Contains(edited, file) })
		if len(inCommon) == 0 {
			return nil, aFormula
		}
	}
	return like, ""
}

// editorsOfNamedFiles is the second half of the rule.
func editorsOfNamedFiles(r request, matches []match) []match {
	editors := map[string]int{}
	for _, m := range matches {
		for _, file := range m.task.directFiles() {
			if r.hasNameOf(file) {
				editors[file]++
			}
		}
	}
	named := r.named(slices.Sorted(maps.Keys(editors)))
	named = slices.DeleteFunc(named, func(file string) bool { return editors[file] > mostEditors })

	var found []match
	for _, m := range matches {
		m.named = slices.DeleteFunc(m.task.directFiles(), func(file string) bool { return !slices.Contains(named, file) })
		if len(m.named) > 0 {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, mostNamedFirst)
	return found
}

// appendOthers adds the tasks that the list does not have yet, and cuts it to as many as advice rests on.
func appendOthers(list, more []match) []match {
	for _, m := range more[:min(len(more), mostSimilar)] {
		if !slices.ContainsFunc(list, func(listed match) bool { return listed.task == m.task }) {
			list = append(list, m)
		}
	}
	return list[:min(len(list), mostSimilar)]
}
