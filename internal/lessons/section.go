package lessons

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mull/internal/text"
)

// Section is a part of the briefing, and a folder of lessons.
type Section struct {
	Name, Folder, Purpose string
	MaxBullets            int
	// RecencyDays is 0 for no limit.
	RecencyDays int
	EntryFields []string
	// BulletsLine and RecencyLine are where those settings stand in the file, or 0.
	BulletsLine, RecencyLine int
}

// ConventionsFolder is that of the section for the user's standing rules.
const ConventionsFolder = "conventions"

// mostConventions is how many of them are briefed, unless the format says otherwise.
const mostConventions = 40

// withConventions puts that section first, and adds it to a format that lacks it. Its lessons never age out.
func withConventions(sections []Section) []Section {
	conventions := Section{
		Name:       "Conventions",
		Folder:     ConventionsFolder,
		Purpose:    "The user's standing rules",
		MaxBullets: mostConventions,
	}
	if at := slices.IndexFunc(sections, Section.IsConventions); at >= 0 {
		conventions = sections[at]
		conventions.RecencyDays = 0
	}
	return slices.Concat([]Section{conventions}, slices.DeleteFunc(slices.Clone(sections), Section.IsConventions))
}

// IsConventions reports whether this is the section for the user's standing rules.
func (s Section) IsConventions() bool { return s.Folder == ConventionsFolder }

// Role is a kind of lesson that mull files by itself. Its value lists the words that mark a section's name for it.
type Role string

// The roles.
const (
	Decisions Role = "decision"
	Gotchas   Role = "gotcha friction"
	OpenWork  Role = "open unfinished todo"
	Pitfalls  Role = "pitfall mistake"
)

// Plays reports whether the section's name gives it the role.
func (s Section) Plays(role Role) bool {
	roleWords := strings.Fields(string(role))
	for word := range strings.SplitSeq(Slug(s.Name), "-") {
		if slices.Contains(roleWords, strings.TrimSuffix(word, "s")) {
			return true
		}
	}
	return false
}

// Stale reports whether the lesson has aged out of its section.
func (s Section) Stale(l Lesson, now time.Time) bool {
	if s.RecencyDays == 0 || l.Vouched() {
		return false
	}
	return l.Evidenced() < DateOf(now.AddDate(0, 0, -s.RecencyDays))
}

var (
	emphasis     = text.Pattern(`(?i)^(?:key|critical|important) +`)
	afterthought = text.Pattern(` (?:&|[-–—]) .*`)
)

// FolderOf names a section's folder: "Key Decisions & Rationale" gives "decisions".
func FolderOf(name string) string {
	return Slug(afterthought().ReplaceAllString(emphasis().ReplaceAllString(name, ""), ""))
}

var noApostrophes = strings.NewReplacer("'", "", "’", "")

// Slug makes a file name of letters, digits and hyphens, cut after a word.
func Slug(title string) string {
	const longest = 48
	plain := strings.ToLower(norm.NFC.String(noApostrophes.Replace(title)))
	words := strings.FieldsFunc(plain, isBetweenWords)
	if len(words) == 0 {
		return ""
	}
	slug := words[0]
	for _, word := range words[1:] {
		longer := slug + "-" + word
		if len(longer) >= longest {
			break
		}
		slug = longer
	}
	// The first word may be too long by itself, and the cut may fall inside a character.
	return strings.ToValidUTF8(slug[:min(len(slug), longest)], "")
}

func isBetweenWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.Is(unicode.Mc, r)
}
