package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/files/yamldoc"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// Import is what another tool has kept in the project. Its files are only read.
type Import struct {
	// From is the file or folder, relative to the root.
	From  string
	Pages []Page
}

// Importable returns the text for a new format.yaml, and the memories of other tools, less those that are done.
// A page's id depends on its file alone, so an import that was cut short goes on.
func (s *Store) Importable(listing Listing, done []string) (formatText string, imports []Import, problems []error) {
	r := importer{root: s.Project.Root, format: listing.Format}
	if !listing.HasFormat {
		r.readFormat()
	}
	for i, read := range []func() []Page{r.reflectPages, r.memoryPages} {
		if from := []string{".reflect", memoryFile}[i]; !slices.Contains(done, from) {
			if pages := read(); len(pages) > 0 {
				imports = append(imports, Import{from, pages})
			}
		}
	}
	return r.format.Source, imports, r.problems
}

// Import shares a page under its own id, unless it is there already.
func (c *Change) Import(p Page) error {
	for {
		if l, ok := c.Linked(p.ID); ok && l.Origin == ByImport && l.Title == redact.Text(p.Title) {
			return nil
		} else if !ok && !safefile.Exists(filepath.Join(c.store.SharedDir(), p.ID+".md")) {
			break
		}
		p.ID += "-imported"
	}
	p.Origin, p.Shared, p.Section, p.Created = ByImport, true, filepath.Dir(p.ID), cmp.Or(p.Created, c.today)
	_, err := c.save(p)
	return err
}

type importer struct {
	root     string
	format   Format
	problems []error
}

func (r *importer) read(name string) (string, bool) {
	data, err := readInside(r.root, filepath.Join(r.root, name))
	if err == nil {
		data, err = text.Decode(data)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		r.problem(name, err)
	}
	return string(data), err == nil
}

func (r *importer) problem(name string, err error) {
	if err != nil {
		r.problems = append(r.problems, &Problem{filepath.Join(r.root, name), err})
	}
}

func (r *importer) readFormat() {
	const name = ".reflect/format.yaml"
	source, ok := r.read(name)
	if !ok {
		source = r.format.Source
	}
	// reflect's config overrides its format.
	if settings, ok := r.read(".reflect/config.yaml"); ok {
		if root, _ := yamldoc.Parse(settings, 1); root.Get("max_lines").Text != "" {
			source = yamldoc.Replace(strings.TrimRight(source, "\n")+"\n", "max_lines", "max_lines: "+root.Get("max_lines").Text+"\n")
		}
	}
	format, err := ParseFormat([]byte(source))
	if r.problem(name, err); err == nil {
		r.format = format
	}
}

// folderFor gives a category that no section has one of its own.
func (r *importer) folderFor(category string) string {
	folder := cmp.Or(FolderOf(category), "imported")
	if _, ok := r.format.inFolder(folder); !ok {
		if format, err := ParseFormat([]byte(r.format.WithSection(text.Capitalised(strings.ReplaceAll(folder, "-", " ")), "Imported"))); err == nil {
			r.format = format
		}
	}
	return folder
}

// WithSection returns the format's text with one more section, indented like the others.
func (f Format) WithSection(name, purpose string) string {
	lines := slices.Collect(strings.Lines(strings.TrimRight(f.Source, "\n") + "\n"))
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "sections:") })
	margin, end := "", start+1
	for i := start + 1; start >= 0 && i < len(lines) && strings.ContainsAny(lines[i][:1], " \t-#\n"); i++ {
		body := strings.TrimLeft(lines[i], " \t")
		if strings.HasPrefix(body, "- ") && end == start+1 {
			margin = lines[i][:len(lines[i])-len(body)]
		}
		if body != "\n" && body[0] != '#' {
			end = i + 1
		}
	}
	if end == start+1 { // it has no list of its own to add to
		return f.Source
	}
	section := fmt.Sprintf("\n%[1]s- name: %s\n%[1]s  purpose: %[3]s\n%[1]s  max_bullets: 8\n%[1]s  recency: 90d\n", margin, yamldoc.Quote(name), yamldoc.Quote(purpose))
	return strings.Join(slices.Insert(lines, end, section), "")
}

func (r *importer) reflectPages() (pages []Page) {
	const wiki = ".reflect/wiki"
	_ = fs.WalkDir(os.DirFS(r.root), wiki, func(name string, entry fs.DirEntry, err error) error {
		category := filepath.Base(filepath.Dir(name))
		// The pages at the top are its log and its index.
		if err != nil || entry.IsDir() || !isPage(entry.Name()) || filepath.Dir(name) == wiki {
			return nil //nolint:nilerr // There is no wiki.
		}
		source, ok := r.read(name)
		page, err := ParsePage([]byte(source))
		if !ok {
			return nil
		} else if err != nil {
			// reflect reads what is not quite YAML. The text is kept whole, for a person to tidy.
			r.problem(name, fmt.Errorf("%w; it is imported as a temporary lesson", err))
			page = Page{Lesson: Lesson{Status: Temporary}}
			page.SetText(strings.TrimSuffix(entry.Name(), ".md"), "    "+strings.ReplaceAll(source, "\n", "\n    "))
		}
		if strings.Contains(name, "/_archive/") && page.Open() {
			page.Status = Superseded
		}
		if category == "_archive" {
			category = r.format.Sections[0].Folder
		}
		pages = appendUnique(pages, page, r.folderFor(category)+"/"+cmp.Or(slugOfFile(entry.Name()), "page"))
		return nil
	})
	if len(pages) == 0 {
		return r.briefingPages()
	}
	return pages
}

// slugOfFile keeps a plain name as it is, since related links use it.
func slugOfFile(name string) string {
	if name = name[:len(name)-len(".md")]; strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		return name
	}
	return Slug(name)
}

func appendUnique(pages []Page, page Page, id string) []Page {
	if page.ID = id; slices.ContainsFunc(pages, func(p Page) bool { return p.ID == id }) {
		page.ID = fmt.Sprint(id, "-", len(pages))
	}
	return append(pages, page)
}

var (
	citation   = text.Pattern(` *\(((?:checkpoint|commit|file|session) [^()]+)\)`)
	topBullet  = text.Pattern(`(?m)^[-*] `)
	boldLead   = text.Pattern(`^\*\*(.+?)\*\*[ :—–-]*`)
	datedTopic = text.Pattern(`^\[?(\d{4}-\d\d-\d\d)\]?[ :-]*`)
	numbering  = text.Pattern(`^\d+[.)] *`)
)

// briefingPages is for a reflect that had no wiki, whose briefing is all its memory.
func (r *importer) briefingPages() (pages []Page) {
	source, _ := r.read(".reflect/context.md")
	for _, part := range splitAtHeadings(source) {
		for _, bullet := range topBullet().Split(part.body, -1)[1:] {
			page := Page{Lesson: Lesson{Status: Active}}
			for _, cited := range citation().FindAllStringSubmatch(bullet, -1) {
				for one := range strings.SplitSeq(cited[1], ",") {
					page.Sources = append(page.Sources, ParseSource(one))
				}
			}
			bullet = strings.TrimSpace(citation().ReplaceAllString(bullet, ""))
			if lead := boldLead().FindStringSubmatch(bullet); lead != nil {
				page.SetText(lead[1], bullet[len(lead[0]):])
			} else {
				page.SetText(cmp.Or(wholeSentences(bullet, 100), text.Clip(bullet, 100)), bullet)
			}
			if part.section != "" && bullet != "" {
				pages = appendUnique(pages, page, r.folderFor(part.section)+"/"+titleSlug(page.Title))
			}
		}
	}
	return pages
}

const memoryFile = ".agent/PROJECT_MEMORY.md"

// memoryPages makes a lesson of each entry, and one of each section's other text.
func (r *importer) memoryPages() (pages []Page) {
	source, _ := r.read(memoryFile)
	for _, part := range splitAtHeadings(comment().ReplaceAllString(source, "")) {
		page, role, section := Page{Lesson: Lesson{Status: Active}}, Decisions, strings.ToLower(part.section)
		if strings.Trim(part.body, "-*_ \n") == "" && !datedTopic().MatchString(part.title) {
			continue
		}
		if strings.Contains(section, "lesson") {
			role = Gotchas
		}
		// What stands above the sections, or above a section's entries, mostly explains the file.
		if strings.Contains(section, "temporary") || section == "" || role == Gotchas && part.title == part.section && !listMark().MatchString(strings.TrimSpace(part.body)) {
			page.Status = Temporary
		}
		if date := datedTopic().FindStringSubmatch(part.title); date != nil {
			part.title = part.title[len(date[0]):]
			if day := Date(date[1]); !day.Time().IsZero() {
				page.Created = day
			}
		}
		page.SetText(cmp.Or(numbering().ReplaceAllString(part.title, ""), "Project memory"), strings.TrimSuffix(strings.TrimSpace(part.body), "---"))
		into, ok := r.format.For(role)
		if !ok {
			into = r.format.Sections[0]
		}
		pages = appendUnique(pages, page, into.Folder+"/"+titleSlug(page.Title)+"-"+project.Hash(page.Body)[:4])
	}
	return pages
}

// part is the text under a heading. section is the nearest one of the second level.
type part struct{ section, title, body string }

func splitAtHeadings(source string) []part {
	parts := []part{{}}
	for line, fenced := range text.MarkdownLines(source) {
		last := &parts[len(parts)-1]
		switch h := heading().FindStringSubmatch(strings.TrimSpace(line)); {
		case fenced || h == nil || len(h[1]) > 3:
			last.body += line
		case len(h[1]) == 2:
			parts = append(parts, part{section: h[2], title: h[2]})
		default:
			parts = append(parts, part{section: last.section, title: h[2]})
		}
	}
	return parts
}
