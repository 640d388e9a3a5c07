package lessons

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mull/internal/files/yamldoc"
	"mull/internal/text"
)

// DefaultFormat is the text of a new format.yaml.
//
//go:embed default_format.yaml
var DefaultFormat string

var defaultFormat = sync.OnceValue(func() Format {
	format, _ := readFormat(DefaultFormat)
	return format
})

// ParseFormat reads a format.yaml.
func ParseFormat(data []byte) (Format, error) {
	source, err := decodeMerged(data)
	if err != nil {
		return Format{}, err
	}
	format, err := readFormat(source)
	if format.Sections == nil {
		format.Sections = defaultFormat().Sections
	}
	format.Sections = withConventions(format.Sections)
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
	citations := strings.ToLower(root.Get("citations").Text)
	format.Uncited = slices.Contains([]string{"none", "off", "false", "no"}, citations)
	format.MaxLines, err = readCount(root.Get("max_lines"), usualLines)
	if err != nil {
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
			return format, item.Faultf("the sections %q and %q would share the folder %s",
				twin.Name, section.Name, section.Folder)
		}
		format.Sections = append(format.Sections, section)
	}
	return format, nil
}

func readSection(item yamldoc.Node) (Section, error) {
	const usualBullets, usualDays = 8, 30
	if err := item.Single("name", "max_bullets", "recency"); err != nil {
		return Section{}, err
	}
	name := text.Clip(text.Line(cmp.Or(item.Get("name").Text, item.Text)), titleLength)
	folder := FolderOf(name)
	if folder == "" {
		return Section{}, item.Faultf("a section needs a name with a letter or a digit in it")
	}
	bullets := item.Get("max_bullets")
	usual := usualBullets
	if folder == ConventionsFolder {
		usual = mostConventions
	}
	maxBullets, err := readCount(bullets, usual)
	if err != nil {
		return Section{}, err
	}
	recency := item.Get("recency")
	days, err := readDays(recency, usualDays)
	if err != nil {
		return Section{}, err
	}
	return Section{
		Name:        name,
		Folder:      folder,
		Purpose:     item.Get("purpose").Text,
		MaxBullets:  maxBullets,
		RecencyDays: days,
		EntryFields: item.Get("entry_fields").List(),
		BulletsLine: bullets.Line,
		RecencyLine: recency.Line,
	}, nil
}

func readCount(field yamldoc.Node, otherwise int) (int, error) {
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

// readDays returns 0 for no limit.
func readDays(field yamldoc.Node, otherwise int) (int, error) {
	written := strings.ToLower(field.Text)
	switch written {
	case "":
		return otherwise, nil
	case "all", "none", "never", "forever", "unlimited":
		return 0, nil
	}
	match := duration().FindStringSubmatch(written)
	if match == nil {
		return 0, field.Faultf("recency is %q, and not a time such as 30d, 2w, 6mo or all", field.Text)
	}
	n, _ := strconv.Atoi(match[1])
	unit := cmp.Or(match[2], "days")
	switch unit[0] {
	case 'h':
		return (n + 23) / 24, nil
	case 'w':
		return n * 7, nil
	case 'm':
		return n * 30, nil
	case 'y':
		return n * 365, nil
	default:
		return n, nil
	}
}

// WithSection returns the format's text with one more section, indented like the others.
// A text that has no list of sections to add to is returned as it is.
func (f Format) WithSection(name, purpose string) string {
	lines := slices.Collect(strings.Lines(strings.TrimRight(f.Source, "\n") + "\n"))
	end, margin := endOfSections(lines)
	if end == 0 {
		return f.Source
	}
	section := "\n" +
		margin + "- name: " + yamldoc.Quote(name) + "\n" +
		margin + "  purpose: " + yamldoc.Quote(purpose) + "\n" +
		margin + "  max_bullets: 8\n" +
		margin + "  recency: 90d\n"
	return strings.Join(slices.Insert(lines, end, section), "")
}

// endOfSections returns the index of the line after the list of sections, or 0, and the margin of its items.
func endOfSections(lines []string) (end int, margin string) {
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "sections:") })
	if start < 0 {
		return 0, ""
	}
	for i := start + 1; i < len(lines); i++ {
		startsNextKey := !strings.ContainsAny(lines[i][:1], " \t-#\n")
		if startsNextKey {
			break
		}
		content := strings.TrimLeft(lines[i], " \t")
		if content == "\n" || strings.HasPrefix(content, "#") {
			continue
		}
		if end == 0 && strings.HasPrefix(content, "- ") {
			margin = strings.TrimSuffix(lines[i], content)
		}
		end = i + 1
	}
	return end, margin
}
