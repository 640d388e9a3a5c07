package tune

import (
	"fmt"
	"slices"

	"mull/internal/history/repeat"
	"mull/internal/text"
)

// takeRepeats gives the last few sayings of each repeat, in no more than half of the room.
func (r *historyReader) takeRepeats(repeats []repeat.Repeat) {
	const mostSayings = 4
	reserved := r.room / 2
	r.room -= reserved
	for _, found := range repeats {
		sayings := repeat.OnePerSession(found.Messages)
		sayings = slices.DeleteFunc(sayings, func(m repeat.Message) bool { return m.Time.Before(r.since) })
		isTaken := false
		for _, m := range sayings[:min(len(sayings), mostSayings)] {
			isTaken = r.take(repeatExhibit(found, r.repeats+1, m)) || isTaken
		}
		if isTaken {
			r.repeats++
		}
	}
	r.room += reserved
}

func repeatExhibit(found repeat.Repeat, number int, m repeat.Message) exhibit {
	remark := fmt.Sprintf(", repeat %d, said in %s", number, text.Count(found.Sessions, "session"))
	if found.Lasting {
		remark += ", stated as lasting"
	}
	words := text.Line(m.Quote)
	return exhibit{
		place:     Quote{Session: m.Session, Line: m.Line},
		words:     words,
		shown:     heading(m.Session, m.Time, remark) + "user: " + words + "\n",
		isLasting: found.Lasting,
	}
}
