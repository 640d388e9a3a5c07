package lessons

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/yamldoc"
	"mull/internal/text"
)

// These are the files of the tool named reflect.
const (
	reflectFolder   = ".reflect"
	reflectFormat   = reflectFolder + "/format.yaml"
	reflectConfig   = reflectFolder + "/config.yaml"
	reflectBriefing = reflectFolder + "/context.md"
	reflectWiki     = reflectFolder + "/wiki"
)

func (r *importer) readReflectFormat() {
	source, ok := r.read(reflectFormat)
	if !ok {
		source = r.format.Source
	}
	// In reflect, the config overrides the format.
	if settings, ok := r.read(reflectConfig); ok {
		root, _ := yamldoc.Parse(settings, 1)
		if lines := root.Get("max_lines").Text; lines != "" {
			source = yamldoc.Replace(strings.TrimRight(source, "\n")+"\n", "max_lines", "max_lines: "+lines+"\n")
		}
	}
	format, err := ParseFormat([]byte(source))
	if err != nil {
		r.report(reflectFormat, err)
		return
	}
	r.format = format
}

func (r *importer) reflectPages() (pages []Page) {
	for _, name := range r.wikiFiles() {
		page, ok := r.wikiPage(name)
		if !ok {
			continue
		}
		category := filepath.Base(filepath.Dir(name))
		if category == "_archive" {
			category = r.format.Sections[0].Folder
		}
		slug := cmp.Or(slugOfFile(filepath.Base(name)), "page")
		pages = appendUnique(pages, page, r.folderFor(category)+"/"+slug)
	}
	if len(pages) == 0 {
		return r.briefingPages()
	}
	return pages
}

// wikiFiles returns the wiki's pages, less those at the top, which are its log and its index.
func (r *importer) wikiFiles() (names []string) {
	_ = fs.WalkDir(os.DirFS(r.root), reflectWiki, func(name string, entry fs.DirEntry, err error) error {
		isFile := err == nil && !entry.IsDir()
		if isFile && isPage(entry.Name()) && filepath.Dir(name) != reflectWiki {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (r *importer) wikiPage(name string) (Page, bool) {
	source, ok := r.read(name)
	if !ok {
		return Page{}, false
	}
	page, err := ParsePage([]byte(source))
	if err != nil {
		// reflect reads what is not quite YAML. The text is kept whole, for a person to tidy.
		r.report(name, fmt.Errorf("%w; it is imported as a temporary lesson", err))
		indented := "    " + strings.ReplaceAll(source, "\n", "\n    ")
		page = Page{Lesson: Lesson{Status: Temporary}}
		page.SetText(strings.TrimSuffix(filepath.Base(name), ".md"), indented)
	}
	// A page that opens with a subheading would be named after that.
	if title := page.extra.Get("title").Text; title != "" && strings.HasPrefix(strings.TrimSpace(page.Body), "##") {
		page.SetText(title, page.Body)
	}
	if strings.Contains(name, "/_archive/") && page.Open() {
		page.Status = Superseded
	}
	return page, true
}

// slugOfFile keeps a plain name as it is, since related links use it.
func slugOfFile(name string) string {
	name = withoutExtension(name)
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		return name
	}
	return Slug(name)
}

var (
	citation  = text.Pattern(` *\(((?:checkpoint|commit|file|session) [^()]+)\)`)
	topBullet = text.Pattern(`(?m)^[-*] `)
	boldLead  = text.Pattern(`^\*\*(.+?)\*\*[ :—–-]*`)
)

// briefingPages is for a reflect that had no wiki, whose briefing is all its memory.
func (r *importer) briefingPages() (pages []Page) {
	source, _ := r.read(reflectBriefing)
	for _, part := range splitAtHeadings(source) {
		if len(part.headings) == 0 {
			continue
		}
		section, topics := part.headings[0], part.headings[1:]
		for _, bullet := range topBullet().Split(part.body, -1)[1:] {
			if page, ok := pageOfBullet(topics, bullet); ok {
				pages = appendUnique(pages, page, r.folderFor(section)+"/"+titleSlug(page.Title))
			}
		}
	}
	return pages
}

// pageOfBullet reports false for a bullet that says nothing beyond its citations.
func pageOfBullet(topics []string, bullet string) (Page, bool) {
	const longestTitle = 100
	page := Page{Lesson: Lesson{Status: Active}}
	for _, match := range citation().FindAllStringSubmatch(bullet, -1) {
		for written := range strings.SplitSeq(match[1], ",") {
			page.Sources = append(page.Sources, ParseSource(written))
		}
	}
	words := strings.TrimSpace(citation().ReplaceAllString(bullet, ""))
	if lead := boldLead().FindStringSubmatch(words); lead != nil {
		page.SetText(titleUnder(topics, lead[1]), words[len(lead[0]):])
	} else {
		title := cmp.Or(wholeSentences(words, longestTitle), text.Clip(words, longestTitle))
		page.SetText(titleUnder(topics, title), words)
	}
	return page, words != ""
}
