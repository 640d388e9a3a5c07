package tune

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mull/internal/text"
	"mull/internal/text/redact"
)

// support replaces the model's quotes with the places where mull has found them,
// and says why the edit is skipped if they are too few.
func (e evidence) support(edit *Edit, goal string) error {
	edit.Evidence = locate(edit.Evidence, e.quotable(goal))
	for i, q := range edit.Evidence {
		edit.Evidence[i].Lasting = slices.ContainsFunc(e.exhibits, q.saysLasting)
	}
	if err := maskSecrets(edit); err != nil {
		return err
	}
	if !edit.addsRule() {
		return nil
	}
	sessions := sessionsIn(edit.Evidence)
	if sessions == 0 {
		return errors.New("it quotes nothing that is in the evidence")
	}
	isLasting := slices.ContainsFunc(edit.Evidence, func(q Quote) bool { return q.Lasting })
	if sessions == 1 && goal == behaviour && !isLasting {
		return errors.New("a new rule needs evidence from two sessions, and its quotes are from one and not stated as lasting")
	}
	return nil
}

// maskSecrets fails if it had to, since a skipped edit is shown too.
func maskSecrets(edit *Edit) error {
	if masked := redact.Text(edit.NewText); masked != edit.NewText {
		edit.NewText = masked
		return errors.New("its new text seems to hold a secret")
	}
	return nil
}

// saysLasting reports whether the quote is of a lasting sentence, and not only of the message that has one.
func (q Quote) saysLasting(x exhibit) bool {
	if !x.isLasting || q.Session != x.place.Session || q.Line != x.place.Line {
		return false
	}
	quoted := withoutEndMarks(gist(q.Quote))
	return x.holds(quoted) || strings.Contains(quoted, withoutEndMarks(gist(x.words)))
}

// sessionsIn counts the sessions and other sources that the quotes come from.
func sessionsIn(quotes []Quote) int {
	origins := map[string]bool{}
	for _, q := range quotes {
		origins[q.Session+q.Source] = true
	}
	return len(origins)
}

// locate returns each place where one of the quotes stands, word for word.
func locate(quotes []Quote, exhibits []exhibit) (found Quotes) {
	const quoteLength = 400
	for _, q := range quotes {
		quoted := strings.TrimPrefix(strings.TrimPrefix(q.Quote, "user: "), "agent: ")
		words := withoutEndMarks(gist(quoted))
		for _, x := range exhibits {
			if x.holds(words) && found.wants(x.place) {
				place := x.place
				place.Quote = text.Clip(text.Line(quoted), quoteLength)
				found = append(found, place)
			}
		}
	}
	return found
}

func withoutEndMarks(s string) string { return strings.Trim(s, `"'.…,! `) }

// holds reports whether the exhibit has the words. A few would be found anywhere, so they must be all that it says.
func (x exhibit) holds(words string) bool {
	const fewestCharacters, fewestBytes = 10, 12
	whole := gist(x.words)
	// Scripts with wide characters say more in fewer.
	if utf8.RuneCountInString(words) >= fewestCharacters || len(words) >= fewestBytes {
		return strings.Contains(whole, words)
	}
	return words != "" && words == withoutEndMarks(whole)
}

// wants reports whether a place is worth adding. Once there are plenty, only a new session or source is.
func (q Quotes) wants(place Quote) bool {
	const plenty, most = 8, 16
	for _, known := range q {
		sameOrigin := known.Session == place.Session && known.Source == place.Source
		if sameOrigin && (known.Line == place.Line || len(q) >= plenty) {
			return false
		}
	}
	return len(q) < most
}
