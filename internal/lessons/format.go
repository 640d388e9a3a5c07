package lessons

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mull/internal/files/yamldoc"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// DefaultFormat is the text of a new format.yaml.
//
//go:embed default_format.yaml
var DefaultFormat string

var defaultFormat = sync.OnceValue(func() Format {
	format, _ := readFormat(DefaultFormat)
	return format
})

// Format says what a briefing holds.
type Format struct {
	Sections []Section
	// Uncited is set if a briefing's lines need no citations.
	Uncited  bool
	MaxLines int
	// Source is the file's text, or the default's.
	Source string
}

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

// ParseFormat reads a format.yaml.
func ParseFormat(data []byte) (Format, error) {
	data, err := text.Decode(data)
	if err == nil {
		err = checkMerged(string(data))
	}
	if err != nil {
		return Format{}, err
	}
	format, err := readFormat(string(data))
	if format.Sections == nil {
		format.Sections = defaultFormat().Sections
	}
	return format, err
}

func readFormat(source string) (format Format, err error) {
	const usualLines = 150
	root, err := yamldoc.Parse(source, 1)
	if err != nil {
		return format, err
	}
	if err := root.Single("citations", "max_lines"); err != nil {
		return format, err
	}
	format.Source = source
	format.Uncited = slices.Contains([]string{"none", "off", "false", "no"}, strings.ToLower(root.Get("citations").Text))
	if format.MaxLines, err = count(root.Get("max_lines"), usualLines); err != nil {
		return format, err
	}
	sections := root.Get("sections")
	if sections.Text != "" || sections.Fields != nil {
		return format, sections.Faultf(`sections must be a list, each item starting with "- name:"`)
	}
	for _, item := range sections.Items {
		section, err := readSection(item)
		if err != nil {
			return format, err
		}
		if twin, ok := format.inFolder(section.Folder); ok {
			return format, item.Faultf("the sections %q and %q would share the folder %s", twin.Name, section.Name, section.Folder)
		}
		format.Sections = append(format.Sections, section)
	}
	return format, nil
}

func readSection(item yamldoc.Node) (s Section, err error) {
	const usualBullets, usualDays = 8, 30
	if err := item.Single("name", "max_bullets", "recency"); err != nil {
		return s, err
	}
	bullets, recency := item.Get("max_bullets"), item.Get("recency")
	s = Section{
		Name: text.Clip(text.Line(cmp.Or(item.Get("name").Text, item.Text)), titleLength), Purpose: item.Get("purpose").Text,
		EntryFields: item.Get("entry_fields").List(), RecencyDays: usualDays, BulletsLine: bullets.Line, RecencyLine: recency.Line,
	}
	if s.Folder = FolderOf(s.Name); s.Folder == "" {
		return s, item.Faultf("a section needs a name with a letter or a digit in it")
	}
	if s.MaxBullets, err = count(bullets, usualBullets); err != nil || recency.Text == "" {
		return s, err
	}
	s.RecencyDays, err = days(recency)
	return s, err
}

func count(field yamldoc.Node, otherwise int) (int, error) {
	if field.Text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(field.Text, ".0"))
	if err != nil || n < 0 {
		return 0, field.Faultf("%s is %q, and not a whole number", field.Key, field.Text)
	}
	return n, nil
}

var duration = text.Pattern(`^(\d{1,5}) ?(|d|days?|w|weeks?|mo?|months?|y|years?|h|hours?)$`)

func days(field yamldoc.Node) (int, error) {
	written := strings.ToLower(field.Text)
	if slices.Contains([]string{"all", "none", "never", "forever", "unlimited"}, written) {
		return 0, nil
	}
	parts := duration().FindStringSubmatch(written)
	if parts == nil {
		return 0, field.Faultf("recency is %q, and not a time such as 30d, 2w, 6mo or all", field.Text)
	}
	n, _ := strconv.Atoi(parts[1])
	unit := (parts[2] + "d")[0]
	if unit == 'h' {
		return (n + 23) / 24, nil
	}
	return n * map[byte]int{'d': 1, 'w': 7, 'm': 30, 'y': 365}[unit], nil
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
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(noApostrophes.Replace(title))), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.Is(unicode.Mc, r)
	})
	slug := ""
	for _, word := range words {
		if slug != "" && len(slug)+len(word) >= longest {
			break
		}
		slug += "-" + word
	}
	return strings.ToValidUTF8(slug[min(1, len(slug)):min(len(slug), longest+1)], "")
}

func (f Format) inFolder(folder string) (Section, bool) {
	at := slices.IndexFunc(f.Sections, func(s Section) bool { return s.Folder == folder })
	if at < 0 {
		return Section{}, false
	}
	return f.Sections[at], true
}

// Of returns a lesson's section, if the format has it.
func (f Format) Of(l Lesson) (Section, bool) {
	if section, ok := f.inFolder(l.Section); ok {
		return section, true
	}
	return f.inFolder(FolderOf(l.Section))
}

// Section finds one by its name or folder. With no name it is the one for gotchas, or the first.
func (f Format) Section(name string) (Section, error) {
	if name == "" {
		if section, ok := f.For(Gotchas); ok {
			return section, nil
		}
		return f.Sections[0], nil
	}
	var folders []string
	for _, s := range f.Sections {
		if wanted := FolderOf(name); s.Folder == wanted || s.Folder == wanted+"s" {
			return s, nil
		}
		folders = append(folders, s.Folder)
	}
	return Section{}, hint.Add(fmt.Errorf("there is no section %q", name), "use one of %s, or add it to .mull/format.yaml", strings.Join(folders, ", "))
}

// Role is what mull itself files in a section: the words by which it knows that section's name.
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
	return slices.ContainsFunc(strings.Split(Slug(s.Name), "-"), func(word string) bool {
		return slices.Contains(strings.Fields(string(role)), strings.TrimSuffix(word, "s"))
	})
}

// For returns the first section that plays a role.
func (f Format) For(role Role) (Section, bool) {
	for _, s := range f.Sections {
		if s.Plays(role) {
			return s, true
		}
	}
	return Section{}, false
}

// Stale reports whether the lesson has aged out of its section.
func (s Section) Stale(l Lesson, now time.Time) bool {
	return s.RecencyDays > 0 && !l.Vouched() && l.Evidenced() < DateOf(now.AddDate(0, 0, -s.RecencyDays))
}
